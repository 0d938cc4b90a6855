// Package machine is all that a screen sees of the computer that the sessions are on.
// Its subpackages are this very computer, and the made-up one of the demo. Package together adds other computers.
package machine

import (
	"context"
	"iter"
	"time"

	"ompkit/internal/board"
	"ompkit/internal/conversation"
	"ompkit/internal/conversation/search"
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
	// Absent returns the other machines whose sessions are missing or out of date. WatchOpen yields when that changes.
	Absent() []Absence
}

// Absence is another machine that has not answered.
type Absence struct {
	Name string
	// Why names the machine and the cause, and says what to do. It is not safe to print.
	Why string
	// IsAwaited says that the machine has not failed, and is still being asked.
	IsAwaited bool
	// IsGivenUp says that it is asked no more.
	IsGivenUp bool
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

	// Superseded is closed once another machine has told of other rows. It is nil if there is no other machine.
	Superseded <-chan struct{}
	// SearchOn returns the search for some words on another machine.
	SearchOn func(machine, words string) search.WordSearcher
}

// LookEvery is how often to call Outdated. It leaves time for a listing within the two seconds in which a change is
// to show.
const LookEvery = 1200 * time.Millisecond

// Outdated reports whether List would now give other rows, for any reason that WatchOpen does not tell of.
// It is cheap enough to call every second, and looks most closely at the sessions that are shown. It may tell of a
// change only once, so the caller must then list until it succeeds. Only one goroutine at a time may call it.
type Outdated func(shown []*session.Session) bool
