// Package reading opens the conversations on this machine. It stands apart from
// package local so that the programs which only list link no code that reads a message.
package reading

import (
	"cmp"

	"ompkit/internal/conversation/rows"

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
	return reader{
		files:     &tail.Reader{Agents: m.Agents, Roots: m.Roots, SameID: sameID, SubagentID: subagentID},
		databases: &rows.Reader{Agents: m.Agents},
	}
}

// NewSearch returns a search of those sessions.
func NewSearch(m *local.Machine, query search.Query) *search.Search {
	return search.New(NewReader(m), m.Agents.Adapters(), query)
}

// PathQuery returns the query for the edits to a path that the user has given.
func PathQuery(m *local.Machine, path string) search.Path {
	resolved := map[string]string{}
	ranked, _ := m.Rank(m.Catalog().Sessions, m.Env.Dir)
	for _, row := range ranked {
		resolved[row.Cwd] = row.Dir()
	}
	return search.Path{
		Forms:    []string{m.Env.Abs(path), m.Env.Canonical(path)},
		Home:     m.Env.Home,
		Resolved: func(dir string) string { return cmp.Or(resolved[dir], dir) },
	}
}

// Subagents returns the sub-agents that a session has by now, with their own.
func Subagents(m *local.Machine, s *session.Session) []*session.Session {
	m.Catalog().Subagents.Refresh(s)
	return m.Catalog().Subagents.Of(s)
}
