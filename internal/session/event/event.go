// Package event defines what a conversation is made of, whichever agent held it.
package event

import "time"

// Event is one thing that was said or done.
type Event struct {
	Agent, Session string
	// By names the sub-agent whose event this is, where its events are mixed in with those of its parent.
	By string
	// Cursor is the place from which a tail gives the very next event.
	Cursor string

	Kind Kind
	Type string
	// Time is zero if the record has none.
	Time time.Time
	Text string

	// Only a tool's events have the remaining fields, and only as far as the record gives them.
	Tool, CallID string
	// Input is the JSON text of a call's arguments.
	Input  []byte
	Failed *bool
	// Prose says that Text is Markdown for a person to read whole, such as a plan, a question or a to-do list.
	Prose   bool
	Changes []Change
	// Subagent is the ID of the sub-agent that the call started.
	Subagent string
	// SubagentLink is what the record calls that sub-agent, if it does not give the ID.
	SubagentLink string
	// TextIsInput says that the call has no main argument, so that Text only sums up Input.
	TextIsInput bool

	// Usage is set only if Kind is Counted.
	Usage *Usage
}

// ContinuesPrompt reports whether an event is a further block, such as an image, of the prompt before it.
func (e *Event) ContinuesPrompt(previous *Event) bool {
	return e.Kind == User && previous.Kind == User && !e.Time.IsZero() && e.Time.Equal(previous.Time)
}

// Change is what a tool did to one file.
type Change struct {
	Path string
	// From is the path that a file had before a move.
	From string
	Op   Op
	// Diff is a unified diff, with its two lines of names. It is "" if the record does not give the content.
	Diff string
}

// Op is a kind of change.
type Op string

// A change is of one of these kinds.
const (
	Add    Op = "add"
	Update Op = "update"
	Delete Op = "delete"
	Move   Op = "move"
)

// Match is a part of one of an event's texts.
type Match struct {
	Text       string
	Start, End int
}

// Kind says whose event it is.
type Kind string

// An event is of one of these kinds.
const (
	User      Kind = "user"
	Assistant Kind = "assistant"
	Tool      Kind = "tool"
	Status    Kind = "status"
	Error     Kind = "error"
)

// These types mean the same for every agent. Any other status has a type that its adapter names.
const (
	Message     = "message"
	Thinking    = "thinking"
	Call        = "call"
	Result      = "result"
	Unsupported = "unsupported"

	// Command is the status that the user gave the agent a slash command. A transcript sets it apart.
	Command = "command"
	// Context is the status that the agent told the model something that
	// the user was not shown. A transcript sets it apart too.
	Context = "context"
	// Task is the status that a sub-agent was told what to do. A transcript shows it whole.
	Task = "task"

	// Rewound is the status that the latest turns have been undone.
	Rewound = "rewound"
	// Damaged comes from no adapter. A reader itself makes such an event.
	Damaged = "damaged"
)

// UserShell is the tool of a command that the user ran from the agent's prompt.
const UserShell = "!"
