package store

import "ompkit/internal/session/status"

// Turn is what the last records of a session say about its turn. It is zero if they say nothing.
type Turn struct {
	status.Status
	// Calls are those that have no result yet, in order.
	Calls []Call
}

// Call is a use of a tool, without its arguments.
type Call struct{ ID, Tool string }
