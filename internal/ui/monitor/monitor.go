// Package monitor is the board's screen: the open sessions as they change, and a key that leads to each.
//
//	monitor.go   what the caller sets, and one visit
//	model.go     the entries, the focus and the keys
//	peek.go      the latest events of the focused session
//	view.go      the screen
package monitor

import (
	"context"
	"time"

	"ompkit/internal/board"
	"ompkit/internal/machine"
	"ompkit/internal/session"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/exit"
	"ompkit/internal/ui/pane"
	"ompkit/internal/ui/render"
	"ompkit/internal/ui/screen"
	"ompkit/internal/ui/transcript"
)

// Monitor is the board. It keeps its focus from one Show to the next.
type Monitor struct {
	Machine machine.Machine
	Render  render.View
	Colour  bool
	// Peek shows the latest events of the focused session.
	Peek bool
	// Narrowed says in a few words which sessions the selectors keep, or is "".
	Narrowed string
	// LeaveLabel says where Esc leads, such as "back".
	LeaveLabel string
	// Join runs a command that leads to a session. If it is nil, the command is only shown.
	Join func(child.Command) error

	// entries is nil until the first look, after which hasLooked is true.
	entries   []board.Entry
	hasLooked bool
	absent    []machine.Absence
	// at is the index of the focused entry, and top that of the first on the screen.
	at, top int
	// notice is a line for the footer, which lasts until the next key.
	notice string
	peek   peek

	visit
}

// visit is what lasts only until the screen is given to something else.
type visit struct {
	jobs          *screen.Jobs
	guard         *screen.Guard
	width, height int
	action        action
	// isBellDue says that a session has begun to wait, and the bell has not rung for it yet.
	isBellDue bool
	// tickAt is when the times on the screen will next be brought up to date.
	tickAt time.Time
}

type action int

const (
	stay action = iota
	join
	read
	leave
	cancel
)

// Show runs the board until the user leaves it. Ctrl-C is an error.
func (m *Monitor) Show(on *screen.Screen) error {
	for {
		if err := m.run(on); err != nil {
			return err
		}
		switch m.action {
		case join:
			m.join(on)
		case read:
			if err := m.read(on); err != nil {
				return err
			}
		case cancel:
			return exit.Quietly(exit.Cancelled)
		case leave, stay:
			return nil
		}
	}
}

func (m *Monitor) run(on *screen.Screen) error {
	ctx, stop := context.WithCancel(on.Context())
	jobs := &screen.Jobs{Context: ctx, Wake: func() { on.Send(screen.Wake{}) }}
	m.visit = visit{jobs: jobs, guard: on.Guard()}
	m.width, m.height = on.Size()
	m.peek.forget()
	jobs.Go(func() {
		for entries := range m.Machine.WatchOpen(ctx) {
			absent := m.Machine.Absent()
			jobs.Post(func() {
				m.take(entries)
				if len(absent) < len(m.absent) { // A peek may have failed for want of that machine.
					m.peek.address = ""
				}
				m.absent = absent
			})
		}
	})
	err := on.Run(m)
	stop()
	jobs.Wait()
	return err
}

// join leads to the focused session. The board is there again once the user switches back or detaches.
func (m *Monitor) join(on *screen.Screen) {
	way, err := m.Machine.WayTo(m.focused())
	if err == nil && m.Join == nil {
		m.notice = "would run: " + way.String()
		return
	}
	if err == nil {
		on.Lend(func() { err = m.Join(way) })
	}
	if err != nil {
		m.notice = exit.From(err).Message
	}
}

func (m *Monitor) read(on *screen.Screen) error {
	listing, err := m.Machine.List()
	if err != nil {
		m.notice = exit.From(err).Message
		return nil
	}
	shown := pane.Pane{
		Events:    pane.From(listing.Reader),
		Subagents: m.Machine.Subagents,
		Layout:    transcript.Layout{Colour: m.Colour, Location: time.Local},
	}
	return shown.Show(on, asListed(m.focused(), listing))
}

// asListed returns an open session as a listing has it, with its short ID, or else as it is.
func asListed(e *board.Entry, listing *machine.Listing) *session.Session {
	for _, row := range listing.Rows {
		if row.Address() == e.Address() && row.Agent == e.Agent {
			return row.Session
		}
	}
	return e.Session
}
