// Package event defines what a conversation is made of, whichever agent held it.
package event

import "time"

// Event is one thing that was said or done. Its JSON is the form in which it goes from machine to machine.
type Event struct {
	// Machine is "" for this one.
	Machine string `json:"-"`
	Agent   string `json:"provider,omitzero"`
	Session string `json:"session,omitzero"`
	// By names the sub-agent whose event this is, where its events are mixed in with those of its parent.
	By string `json:"by,omitzero"`
	// Cursor is the place from which a tail gives the very next event.
	Cursor string `json:"cursor,omitzero"`

	Kind Kind   `json:"kind,omitzero"`
	Type string `json:"type,omitzero"`
	// Time is zero if the record has none.
	Time time.Time `json:"time,omitzero"`
	Text string    `json:"text,omitzero"`

	// Only a tool's events have the remaining fields, and only as far as the record gives them.
	Tool   string `json:"tool,omitzero"`
	CallID string `json:"call_id,omitzero"`
	// Input is the JSON text of a call's arguments.
	Input  []byte `json:"input,omitzero"`
	Failed *bool  `json:"failed,omitzero"`
	// Prose says that Text is Markdown for a person to read whole, such as a plan, a question or a to-do list.
	Prose   bool     `json:"prose,omitzero"`
	Changes []Change `json:"changes,omitzero"`
	// Subagent is the ID of the sub-agent that the call started.
	Subagent string `json:"subagent,omitzero"`
	// SubagentLink is what the record calls that sub-agent, if it does not give the ID.
	SubagentLink string `json:"subagent_link,omitzero"`
	// TextIsInput says that the call has no main argument, so that Text only sums up Input.
	TextIsInput bool `json:"text_is_input,omitzero"`

	// Usage is set only if Kind is Counted.
	Usage *Usage `json:"usage,omitzero"`
}

// ContinuesPrompt reports whether an event is a further block, such as an image, of the prompt before it.
func (e *Event) ContinuesPrompt(previous *Event) bool {
	return e.Kind == User && previous.Kind == User && !e.Time.IsZero() && e.Time.Equal(previous.Time)
}

// Change is what a tool did to one file.
type Change struct {
	Path string `json:"path,omitzero"`
	// From is the path that a file had before a move.
	From string `json:"from,omitzero"`
	Op   Op     `json:"op,omitzero"`
	// Diff is a unified diff, with its two lines of names. It is "" if the record does not give the content.
	Diff string `json:"diff,omitzero"`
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
	Text  string `json:"text,omitzero"`
	Start int    `json:"start,omitzero"`
	End   int    `json:"end,omitzero"`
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
