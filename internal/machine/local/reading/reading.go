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

// NewReader returns the reader for the sessions that a kit lists.
func NewReader(kit *local.Machine) conversation.Reader {
	sameID := func(s *session.Session) []*session.Session { return kit.Resolver().SameID(s) }
	return &tail.Reader{Agents: kit.Agents, Roots: kit.Roots, SameID: sameID}
}

// NewSearch returns a search of those sessions.
func NewSearch(kit *local.Machine, pattern *search.Pattern) *search.Search {
	var adapters []*adapter.Adapter
	for _, a := range kit.Agents {
		adapters = append(adapters, a.Adapter())
	}
	return search.New(NewReader(kit), adapters, pattern)
}
