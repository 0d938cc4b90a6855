// Package machine is all that a screen sees of the computer that the sessions are on.
// Its subpackages are this very computer, and the made-up one of the demo.
package machine

import (
	"context"
	"iter"

	"ompkit/internal/board"
	"ompkit/internal/conversation"
	"ompkit/internal/launch"
	"ompkit/internal/session"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/repo"
)

// Machine has sessions, and can launch agents.
type Machine interface {
	// List returns the sessions as they are now. It may be called in the background.
	List() (*Listing, error)
	// Subagents returns the sub-agents that a session from the last listing has by now.
	Subagents(s *session.Session) []*session.Session
	// WatchOpen yields the open sessions, with those that need the user first, and again whenever they have changed.
	WatchOpen(ctx context.Context) iter.Seq[[]board.Entry]
	// WayTo returns the command that leads to an open session as it is now, or an error that says what is known.
	WayTo(e *board.Entry) (child.Command, error)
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
	// Reader opens the conversations of the sessions and of their sub-agents.
	Reader conversation.Reader
	// Watch begins to look out for changes, until the context ends.
	Watch func(context.Context) Outdated
	// Narrowed says in a few words which sessions the selectors keep, or is "".
	Narrowed string
}

// Outdated reports whether List would now give other rows, for any reason that WatchOpen does not tell of.
// It is cheap enough to call every second, and looks most closely at the sessions that are shown. It may tell of a
// change only once, so the caller must then list until it succeeds. Only one goroutine at a time may call it.
type Outdated func(shown []*session.Session) bool
