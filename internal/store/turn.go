package store

import (
	"time"

	"ompkit/internal/session/status"
)

// Turn is what the last records of a session say about its turn. It is zero if they say nothing.
type Turn struct {
	status.Status
	// Calls are those that have no result yet, in order.
	Calls []Call
	// Settles says that another record may follow at once, and say something else.
	Settles bool
	// Background has the sub-agents in the same file, which can outlast the turn.
	Background Background
}

// IsDone reports whether the turn has come to its end by itself.
func (t Turn) IsDone() bool { return t.State == status.Idle && t.Reason == "" }

// Now returns the turn as far as it can be relied on by now.
func (t Turn) Now() Turn {
	const settling = 250 * time.Millisecond
	if t.Settles && time.Since(t.Since).Abs() < settling {
		t.Status = status.Status{State: status.Working, Since: t.Since}
	}
	return t
}

// Call is a use of a tool, without its arguments.
type Call struct{ ID, Tool string }
