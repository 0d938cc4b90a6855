// Package status defines what an open session can be seen to be doing.
package status

import (
	"cmp"
	"slices"
	"time"
)

// State is an observation, on which nothing but a person ever acts. Scripts depend on these words.
type State string

// A session is in one of these states.
const (
	Waiting State = "waiting" // It is proven to need the user.
	Failed  State = "failed"  // Its turn has ended in an error or a rate limit.
	Calling State = "calling" // It is in a tool call, which may be running or awaiting approval.
	Working State = "working"
	Idle    State = "idle"    // Its turn is over.
	Stopped State = "stopped" // Its process is suspended.
	Unknown State = "unknown"
	Closed  State = "closed" // No agent is seen to have it open any more.
)

// OfOpen are the states of a session that is open, with those that need the user first.
var OfOpen = []State{Waiting, Failed, Calling, Working, Idle, Stopped, Unknown}

// InTurn reports whether the state is that of a turn which has begun and not ended.
func (s State) InTurn() bool { return s == Waiting || s == Calling || s == Working }

// Status is a state, and what is known about it.
type Status struct {
	State State
	// Reason is a few fixed words or a tool's name, and never any text of the conversation.
	Reason string
	// Since is zero if it is not known.
	Since time.Time
}

// AwaitsPermission is the reason of an agent that asks whether it may use a tool.
const AwaitsPermission = "permission prompt"

// Compare orders statuses by need, and then with the oldest first.
func Compare(a, b Status) int {
	return cmp.Or(slices.Index(OfOpen, a.State)-slices.Index(OfOpen, b.State), a.Since.Compare(b.Since))
}
