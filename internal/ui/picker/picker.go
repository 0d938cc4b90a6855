// Package picker is the history: the list in which the user finds a session. It draws the list
// itself, so that the focus can stay on a session while the rows change, and has fzf match the query.
//
//	picker.go      what the caller sets, and one visit
//	keys.go        what each key does
//	list.go        which rows are shown, and which has the focus
//	filter.go      the query, on metadata
//	search.go      the query, on what was said
//	peek.go        the ends of the conversations on the screen
//	refresh.go     keeping the listing current
//	open.go        the sessions that are open, and what Enter does on one
//	view.go        the screen as a whole, with rows.go, inspection.go and footer.go for its parts
package picker

import (
	"cmp"
	"context"
	"iter"
	"regexp"
	"time"

	"ompkit/internal/adapter"
	"ompkit/internal/board"
	"ompkit/internal/machine"
	"ompkit/internal/session"
	"ompkit/internal/sys/exit"
	"ompkit/internal/ui/render"
	"ompkit/internal/ui/screen"
)

// Action is what the user has asked for with the key that closed the list.
type Action int

// These are the actions. Choose, Join, Customize and Read come with a row.
const (
	Stay Action = iota
	Choose
	Join
	Customize
	Read
	Collapse
	Back
	Cancel
)

// Picker is a list of sessions. It keeps its scope, query and focus from one Pick to the next.
type Picker struct {
	// List reads the sessions anew. It is called in the background.
	List func() (*machine.Listing, error)
	// WatchOpen tells what the open sessions are doing. It is called in the background.
	WatchOpen func(context.Context) iter.Seq[[]board.Entry]
	// Absent returns the other machines that have not answered. It is called in the background.
	Absent func() []machine.Absence
	// Adapters let a search pass over the files that cannot match.
	Adapters []*adapter.Adapter
	// Render is what the rows are shown relative to.
	Render render.View
	Colour bool

	// All shows all the rows instead of the nearby ones.
	All bool
	// AllLabel is what the prompt calls all the rows, if they are not "all sessions".
	AllLabel string
	// Scripted shows the sessions that a script has started among the others.
	Scripted bool
	// Peek shows the ends of the conversations.
	Peek  bool
	Query screen.Line

	// Fork has Enter make a copy of the session, and AsCurrent has it leave the session's recipe aside.
	Fork, AsCurrent bool
	// EnterLabel says what the Enter key does to the focused session.
	EnterLabel func(*session.Session) string
	// Joins reports whether Enter is to lead to a session if that is open, instead of choosing it. It may be nil.
	Joins func(*session.Session) bool
	// CanFork reports whether a session's agent can make a copy of it. It is nil if the picker is standalone.
	CanFork func(*session.Session) bool
	// Standalone says that there is no generator to customize in or to collapse to.
	Standalone bool
	// Pending is the session that the launcher is set to resume, if there is one.
	Pending *session.Session
	// Note returns a line for the footer, given the focused session. It may be nil.
	Note func(*session.Session) string

	absent    []machine.Absence
	list      list
	search    searchState
	peeks     peeks
	inspector inspector

	visit
}

// visit is what lasts only for one Pick.
type visit struct {
	jobs          *screen.Jobs
	guard         *screen.Guard
	now           func() time.Time
	width, height int
	refresher     *refresher
	// notice is a line for the footer, which lasts until the next key.
	notice string
	// refreshFault says why the sessions could not be listed again, for as long as they cannot.
	refreshFault string
	action       Action
}

// SetListing has the picker show other rows. The focus stays on its session.
func (p *Picker) SetListing(listing *machine.Listing) {
	p.list.listing = listing
	p.list.texts = nil
	p.arrange()
}

// Listing returns the listing that the picker shows, which it may have read itself.
func (p *Picker) Listing() *machine.Listing { return p.list.listing }

// Searched returns what matches the words that are being searched for in the conversations, or nil.
func (p *Picker) Searched() *regexp.Regexp {
	if p.search.words == nil {
		return nil
	}
	return p.search.words.Regexp()
}

// Pick shows the list until the user asks for something. Ctrl-C is an error.
func (p *Picker) Pick(on *screen.Screen) (Action, session.Row, error) {
	ctx, cancel := context.WithCancel(on.Context())
	jobs := &screen.Jobs{Context: ctx, Wake: func() { on.Send(screen.Wake{}) }}
	p.Begin(jobs, on.Guard(), time.Now)
	p.width, p.height = on.Size()
	p.keepCurrent()
	p.watchOpen()
	err := on.RunList(p)
	cancel()
	jobs.Wait()

	action, row := p.Outcome()
	if action == Cancel {
		err = cmp.Or(err, exit.Quietly(exit.Cancelled))
	}
	return action, row, err
}

// Begin makes the picker ready to be run as a model, with work that an earlier visit left unfinished begun again.
func (p *Picker) Begin(jobs *screen.Jobs, guard *screen.Guard, now func() time.Time) {
	p.visit = visit{jobs: jobs, guard: guard, now: now}
	p.Render.Now = now()
	p.search.forgetJobs()
	p.peeks.forgetJobs()
	p.takeQuery()
	p.arrange()
}

// Outcome returns what the user has asked for, which is Stay while the list is open, and the row that has the focus.
func (p *Picker) Outcome() (Action, session.Row) {
	if focused := p.list.focused(); focused != nil {
		return p.action, *focused
	}
	return p.action, session.Row{}
}
