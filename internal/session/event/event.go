// Package event defines what a conversation is made of, whichever agent held it.
package event

import "time"

// Event is one thing that was said or done.
type Event struct {
	Agent, Session string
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
}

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

	// Damaged and Rewound come from no record. The tail itself makes such events.
	Damaged = "damaged"
	Rewound = "rewound"
)

// UserShell is the tool of a command that the user ran from the agent's prompt.
const UserShell = "!"
