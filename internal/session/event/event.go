// Package event defines what a conversation is made of, whichever agent held it.
package event

import "time"

// Event is one thing that was said or done.
type Event struct {
	Agent, Session string
	Cursor         string // from which a tail gives the very next event

	Kind Kind
	Type string
	Time time.Time // zero if the record has none
	Text string

	// Only a tool's events have these, and only as far as the record says.
	Tool, CallID string
	Input        []byte // JSON
	Failed       *bool
}

// Match is a part of one of an event's texts.
type Match struct {
	Text       string
	Start, End int
}

// Kind says whose event it is.
type Kind string

// The kinds.
const (
	User      Kind = "user"
	Assistant Kind = "assistant"
	Tool      Kind = "tool"
	Status    Kind = "status"
	Error     Kind = "error"
)

// The types that mean the same for every agent. A status otherwise has a name of its own.
const (
	Message     = "message"
	Thinking    = "thinking"
	Call        = "call"
	Result      = "result"
	Unsupported = "unsupported"

	// Two statuses that a transcript sets apart.
	Command = "command" // the user gave the agent a slash command
	Context = "context" // the agent told the model something that the user was not shown

	// No record says these two; the tail does.
	Damaged = "damaged"
	Rewound = "rewound"
)

// UserShell is the tool of a command that the user ran from the agent's prompt.
const UserShell = "!"
