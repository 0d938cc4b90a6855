// Package machine is all that a screen sees of the computer that the sessions are on.
// Its subpackages are this very computer, and the made-up one of the demo.
package machine

import (
	"context"
	"iter"

	"ompkit/internal/conversation"
	"ompkit/internal/launch"
	"ompkit/internal/session"
	"ompkit/internal/sys/repo"
)

// Machine has sessions, and can launch agents.
type Machine interface {
	// List returns the sessions as they are now. It may be called in the background.
	List() (*Listing, error)
	// Events yields the conversation of a session from the last listing: each event once, or an error.
	Events(
		ctx context.Context, s *session.Session, options conversation.Options,
	) iter.Seq2[conversation.Batch, error]
	// Subagents returns the sub-agents that a session from the last listing has by now. Events reads them too.
	Subagents(s *session.Session) []*session.Session
	// Planner returns what plans and checks its launches.
	Planner() *launch.Planner
}

// Listing is the sessions as they were at one time.
type Listing struct {
	// Rows are ranked for the place Here.
	Rows []session.Row
	Here *repo.Place
	// Target returns one of the sessions as something to resume.
	Target func(*session.Session) launch.Target
}
