// Package pane shows a session's live tail on a screen that scrolls.
package pane

import (
	"cmp"
	"context"
	"iter"
	"regexp"

	"ompkit/internal/conversation"
	"ompkit/internal/session"
	"ompkit/internal/session/event"
	"ompkit/internal/sys/exit"
	"ompkit/internal/ui/screen"
	"ompkit/internal/ui/transcript"
)

// Events is a tail of a session, opened and closed by ranging over it.
type Events func(context.Context, *session.Session, conversation.Options) iter.Seq2[conversation.Batch, error]

// From returns the Events that a reader gives.
func From(reader conversation.Reader) Events {
	return func(ctx context.Context, s *session.Session, o conversation.Options) iter.Seq2[conversation.Batch, error] {
		return conversation.Events(ctx, reader, s, o)
	}
}

// Pane is a way to show sessions.
type Pane struct {
	Events Events
	// Subagents returns the sub-agents that a session has by now.
	Subagents func(*session.Session) []*session.Session
	Layout    transcript.Layout
	// Search, if it is not nil, has the pane open at its first match instead of at the end.
	Search *regexp.Regexp
	// Searches, if it is not nil, picks the events in which Search looks.
	Searches func(*event.Event) bool
}

// Show runs until the user goes back. Any other way out is an error.
func (p Pane) Show(on *screen.Screen, s *session.Session) error {
	p.Layout.BreakCode = true
	shown := &stack{pane: p}
	m := shown.push(s)
	if p.Search != nil {
		m.finder = newFinder(&m.view, p.Search)
		m.finder.searches = p.Searches
		m.finder.move(1)
	}
	err := on.RunReadOnly(shown)
	for _, m := range shown.models {
		m.feed.stop()
	}
	return cmp.Or(err, exit.Quietly(shown.status))
}
