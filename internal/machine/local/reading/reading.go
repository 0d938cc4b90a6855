// Package reading opens the conversations on this machine. It stands apart from
// package local so that the programs which only list link no code that reads a message.
package reading

import (
	"ompkit/internal/adapter"
	"ompkit/internal/conversation"
	"ompkit/internal/conversation/search"
	"ompkit/internal/conversation/tail"
	"ompkit/internal/machine/local"
	"ompkit/internal/session"
)

// NewReader returns the reader for the sessions that a machine lists.
func NewReader(m *local.Machine) conversation.Reader {
	sameID := func(s *session.Session) []*session.Session { return m.Resolver().SameID(s) }
	subagentID := func(parent *session.Session, link string) string { return m.Catalog().Subagents.ID(parent, link) }
	return &tail.Reader{Agents: m.Agents, Roots: m.Roots, SameID: sameID, SubagentID: subagentID}
}

// NewSearch returns a search of those sessions.
func NewSearch(m *local.Machine, pattern *search.Pattern) *search.Search {
	var adapters []*adapter.Adapter
	for _, a := range m.Agents.Listed() {
		adapters = append(adapters, a.Adapter())
	}
	return search.New(NewReader(m), adapters, pattern)
}
