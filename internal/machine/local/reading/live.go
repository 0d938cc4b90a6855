package reading

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"ompkit/internal/board"
	"ompkit/internal/catalog"
	"ompkit/internal/launch"
	"ompkit/internal/machine"
	"ompkit/internal/machine/local"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/store"
	"ompkit/internal/sys/child"
)

// Live is the machine.Machine of this computer. Each listing reads the sessions anew.
type Live struct {
	first *local.Machine
	// only has the sessions to list in the place of all, if they are fixed.
	only []*session.Session
	// last is the machine as the last listing saw it.
	last atomic.Pointer[local.Machine]
}

// NewLive returns the computer that a machine was opened on.
func NewLive(m *local.Machine) *Live { return &Live{first: m} }

// ListOnly makes some of the first machine's sessions the only ones that are ever listed.
func (l *Live) ListOnly(sessions []*session.Session) { l.only = sessions }

// List leaves out a session whose successor it has. It may run in the background, and so opens a machine of its own.
func (l *Live) List() (*machine.Listing, error) {
	// The sessions that are fixed have only just been read.
	if l.only != nil && l.last.CompareAndSwap(nil, l.first) {
		return Listing(l.first, l.only), nil
	}
	now, err := l.first.Reopen()
	if err != nil {
		return nil, err
	}
	defer l.last.Store(now)
	if l.only != nil {
		return Listing(now, foundAgain(now, l.only)), nil
	}
	return Listing(now, now.Selected()), nil
}

// foundAgain returns those of an earlier listing's sessions that a machine still has, as they are now.
func foundAgain(m *local.Machine, earlier []*session.Session) (found []*session.Session) {
	byKey := map[session.Key]*session.Session{}
	for _, s := range m.Catalog().Sessions {
		byKey[s.Key().AnyRoot()] = s
	}
	for _, s := range earlier {
		if now := byKey[s.Key().AnyRoot()]; now != nil {
			found = append(found, cmp.Or(now.Under(s.Root().Dir, s.Root().Profile), now))
		}
	}
	return found
}

// Listing returns some of a machine's sessions as a screen shows them.
func Listing(m *local.Machine, sessions []*session.Session) *machine.Listing {
	rows, here := m.Rank(session.WithoutContinued(sessions), m.Env.Dir)
	watch := func(ctx context.Context) machine.Outdated {
		// The watch is set up at its first use, so that the first paint does not wait for it.
		sessions := sync.OnceValue(func() *catalog.Watch { return m.Catalog().Watch(ctx) })
		return func(shown []*session.Session) bool { return hasOtherRoots(m) || sessions().Outdated(shown) }
	}
	return &machine.Listing{
		Rows: rows, Here: here, Target: m.Target, Reader: NewReader(m), Watch: watch, Narrowed: m.Narrowed(),
	}
}

// hasOtherRoots reports whether the roots have changed since a machine was opened, or what is trusted.
func hasOtherRoots(m *local.Machine) bool {
	now := m.RootsNow()
	if !slices.Equal(m.Roots.Trust.Untrusted(), now.Trust.Untrusted()) {
		return true
	}
	return !slices.EqualFunc(m.Roots.Roots, now.Roots, func(a, b *roots.Root) bool {
		return a.Dir == b.Dir && slices.Equal(a.Only, b.Only)
	})
}

// Faults returns the files that the last listing had to leave out.
func (l *Live) Faults() []store.Skip {
	if last := l.last.Load(); last != nil && l.only == nil {
		return last.Catalog().Faults()
	}
	return nil
}

// Subagents returns the sub-agents that a session from the last listing has by now.
func (l *Live) Subagents(s *session.Session) []*session.Session {
	return Subagents(cmp.Or(l.last.Load(), l.first), s)
}

// WatchOpen yields the open sessions that the selectors keep, whenever they have changed.
func (l *Live) WatchOpen(ctx context.Context) iter.Seq[[]board.Entry] {
	return l.first.Board().Watch(ctx)
}

// WayTo returns the command that leads to an open session.
func (l *Live) WayTo(e *board.Entry) (child.Command, error) { return l.first.WayTo(e) }

// Absent returns nil, since this machine is always there.
func (*Live) Absent() []machine.Absence { return nil }

// Planner returns the planner of the machine as it was first opened.
func (l *Live) Planner() *launch.Planner { return l.first.Planner() }
