// Package reading opens the conversations on this machine. It stands apart from
// package local so that the programs which only list link no code that reads a message.
package reading

import (
	"slices"

	"ompkit/internal/conversation/rows"
	"ompkit/internal/resolve"
	"ompkit/internal/store"
	"ompkit/internal/sys/exit"

	"ompkit/internal/conversation"
	"ompkit/internal/conversation/tail"
	"ompkit/internal/machine/local"
	"ompkit/internal/session"
)

// NewReader returns the reader for the sessions that a machine lists.
func NewReader(m *local.Machine) conversation.Reader {
	sameID := func(s *session.Session) []*session.Session { return m.Resolver().SameID(s) }
	subagentID := func(parent *session.Session, link string) string { return m.Catalog().Subagents.ID(parent, link) }
	return reader{
		files:     &tail.Reader{Agents: m.Agents, Roots: m.Roots, SameID: sameID, SubagentID: subagentID},
		databases: &rows.Reader{Agents: m.Agents},
	}
}

// Resolve tells a session that never was from one that has been damaged, or has gone from under a cursor.
// The cursor may be nil.
func Resolve(m *local.Machine, ref resolve.Reference, after conversation.Cursor) (*session.Session, error) {
	s, err := m.Resolver().ResolveReadable(ref)
	if err == nil || resolve.IsLeftOut(err) {
		return s, err
	}
	failure := exit.From(err)
	isDamaged := func(skip store.Skip) bool { return skip.Kind == store.Damaged }
	hasCursor := func(s *session.Session) bool { return after.IsOf(s.Agent, s.ID) }
	switch {
	case failure.Status != exit.Failure:
	case slices.ContainsFunc(m.Resolver().Skipped(ref), isDamaged):
		failure.Status = exit.Changed
	case after != nil && !slices.ContainsFunc(m.Catalog().Sessions, hasCursor):
		return nil, exit.Errorf(exit.Changed, "%s, and the one that the cursor belongs to is gone", failure.Message)
	}
	return nil, failure
}

// Subagents returns the sub-agents that a session has by now, with their own.
func Subagents(m *local.Machine, s *session.Session) []*session.Session {
	m.Catalog().Subagents.Refresh(s)
	return m.Catalog().Subagents.Of(s)
}
