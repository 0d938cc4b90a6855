package reading

import (
	"cmp"
	"context"
	"iter"
	"sync/atomic"

	"ompkit/internal/conversation"
	"ompkit/internal/launch"
	"ompkit/internal/machine"
	"ompkit/internal/machine/local"
	"ompkit/internal/session"
	"ompkit/internal/store"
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
	if l.only != nil {
		return listing(l.first, l.only), nil
	}
	now, err := l.first.Reopen()
	if err != nil {
		return nil, err
	}
	defer l.last.Store(now)
	return listing(now, now.Catalog().Selected()), nil
}

func listing(m *local.Machine, sessions []*session.Session) *machine.Listing {
	rows, here := m.Rank(session.WithoutContinued(sessions), m.Env.Dir)
	return &machine.Listing{Rows: rows, Here: here, Target: m.Target}
}

// Faults returns the files that the last listing had to leave out.
func (l *Live) Faults() []store.Skip {
	if last := l.last.Load(); last != nil {
		return last.Catalog().Faults()
	}
	return nil
}

// Events reads a session as the listing that it was chosen from knew it, and so can tell a move from a twin.
func (l *Live) Events(
	ctx context.Context, s *session.Session, options conversation.Options,
) iter.Seq2[conversation.Batch, error] {
	return conversation.Events(ctx, NewReader(cmp.Or(l.last.Load(), l.first)), s, options)
}

// Subagents returns the sub-agents that a session from the last listing has by now.
func (l *Live) Subagents(s *session.Session) []*session.Session {
	return Subagents(cmp.Or(l.last.Load(), l.first), s)
}

// Planner returns the planner of the machine as it was first opened.
func (l *Live) Planner() *launch.Planner { return l.first.Planner() }
