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
	// BackgroundSince is when a sub-agent in the same file began that has outlasted the turn, if there is one.
	BackgroundSince time.Time
}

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
