// Package together is this machine and some others as one, for a screen. It never waits for another machine:
// it shows what each has told so far, and asks one only once a screen watches its sessions.
package together

import (
	"context"
	"iter"
	"slices"
	"sync"

	"ompkit/internal/board"
	"ompkit/internal/conversation/search"
	"ompkit/internal/launch"
	"ompkit/internal/machine"
	"ompkit/internal/remote"
	"ompkit/internal/session"
	"ompkit/internal/sys/child"
)

// Machine is the machine.Machine of them all. Its Planner is this machine's.
type Machine struct {
	machine.Machine
	// HasHere has this machine's sessions shown too.
	HasHere bool
	// WholeRows has each open session of another machine get its short ID.
	WholeRows bool

	group   *remote.Group
	mirrors []*mirror
	// rowsChanged and openChanged tell of news from any of the mirrors.
	rowsChanged, openChanged beacon
	startRows, startOpen     sync.Once
}

// New returns this machine together with some others of a group.
func New(here machine.Machine, group *remote.Group, peers []*remote.Peer) *Machine {
	m := &Machine{Machine: here, HasHere: group.HasHere, group: group}
	for _, peer := range peers {
		m.mirrors = append(m.mirrors, &mirror{peer: peer, of: m})
	}
	return m
}

// ListOnly limits the other machines' rows to the given sessions, and leaves out any machine that has none of them.
func (m *Machine) ListOnly(sessions []*session.Session) {
	m.startRows.Do(func() {}) // No machine is to be asked for its rows from now on.
	m.mirrors = slices.DeleteFunc(m.mirrors, func(known *mirror) bool {
		for _, s := range sessions {
			if s.Machine() == known.peer.Name {
				known.rows = append(known.rows, s.FarRow())
			}
		}
		return known.rows == nil
	})
}

// List returns this machine's sessions as they are now, and the others' as they were last told.
func (m *Machine) List() (*machine.Listing, error) {
	here, err := m.Machine.List()
	if err != nil {
		return nil, err
	}
	all := *here
	all.Superseded = m.rowsChanged.next()
	if !m.HasHere {
		all.Rows = nil
	}
	for _, known := range m.mirrors {
		all.Rows = slices.Concat(all.Rows, known.snapshot().rows)
	}
	if !m.HasHere || len(all.Rows) > len(here.Rows) {
		slices.SortFunc(all.Rows, session.CompareRank)
	}
	all.Reader = remote.Reader{Reader: here.Reader, Group: m.group}
	all.SearchOn = func(name, words string) search.WordSearcher { return m.group.Peer(name).SearchWords(words) }
	all.Target = func(s *session.Session) launch.Target {
		if s.Far != nil {
			return launch.Target{Row: s.FarRow()}
		}
		return here.Target(s)
	}
	all.Watch = func(ctx context.Context) machine.Outdated {
		m.startRows.Do(func() { m.start((*mirror).keepRows) })
		return here.Watch(ctx)
	}
	return &all, nil
}

func (m *Machine) start(keep func(*mirror, context.Context)) {
	for _, known := range m.mirrors {
		go keep(known, m.group.Context())
	}
}

// WatchOpen yields this machine's open sessions at once, and again whenever any machine's have changed.
func (m *Machine) WatchOpen(ctx context.Context) iter.Seq[[]board.Entry] {
	return m.WatchOpenWith(ctx, m.Machine.WatchOpen)
}

// WatchOpenWith is WatchOpen with another watch of this machine.
func (m *Machine) WatchOpenWith(
	ctx context.Context, watchHere func(context.Context) iter.Seq[[]board.Entry],
) iter.Seq[[]board.Entry] {
	return func(yield func([]board.Entry) bool) {
		m.startOpen.Do(func() { m.start((*mirror).keepOpen) })
		ctx, stop := context.WithCancel(ctx)
		var watching sync.WaitGroup
		defer watching.Wait()
		defer stop()
		looks := make(chan []board.Entry, 1)
		if m.HasHere {
			watching.Go(func() { sendAll(ctx, watchHere(ctx), looks) })
		} else {
			looks <- nil
		}

		var here []board.Entry
		var changed <-chan struct{}
		for {
			select {
			case <-ctx.Done():
				return
			case here = <-looks:
			case <-changed:
			}
			changed = m.openChanged.next()
			all := slices.Clone(here)
			for _, known := range m.mirrors {
				all = append(all, known.snapshot().open...)
			}
			board.SortByNeed(all)
			if !yield(all) {
				return
			}
		}
	}
}

func sendAll(ctx context.Context, looks iter.Seq[[]board.Entry], to chan<- []board.Entry) {
	for look := range looks {
		select {
		case to <- look:
		case <-ctx.Done():
		}
	}
}

// Absent returns the machines that are being asked, or have failed.
func (m *Machine) Absent() (absent []machine.Absence) {
	for _, known := range m.mirrors {
		why, isAbsent := known.snapshot().absence(known.peer.Name)
		if isAbsent {
			absent = append(absent, why)
		}
	}
	return absent
}

// Subagents asks the session's own machine.
func (m *Machine) Subagents(s *session.Session) []*session.Session {
	if s.Far != nil {
		return m.group.Peer(s.Machine()).Subagents(s)
	}
	return m.Machine.Subagents(s)
}

// WayTo leads to another machine's session through ssh. That machine looks again where the session is.
func (m *Machine) WayTo(e *board.Entry) (child.Command, error) {
	if e.Far != nil {
		return m.group.Peer(e.Machine()).Join(e), nil
	}
	return m.Machine.WayTo(e)
}

// beacon tells any number of goroutines that something has changed.
type beacon struct {
	mu     sync.Mutex
	signal chan struct{}
}

// next returns a channel that is closed at the next change.
func (b *beacon) next() <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.signal == nil {
		b.signal = make(chan struct{})
	}
	return b.signal
}

func (b *beacon) fire() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.signal != nil {
		close(b.signal)
	}
	b.signal = nil
}
