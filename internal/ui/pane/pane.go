// Package pane shows a session's live tail on a screen that scrolls.
package pane

import (
	"cmp"
	"context"
	"iter"

	"ompkit/internal/conversation"
	"ompkit/internal/session"
	"ompkit/internal/session/event"
	"ompkit/internal/sys/exit"
	"ompkit/internal/ui/screen"
	"ompkit/internal/ui/transcript"
)

// Events is a tail of a session, opened and closed by ranging over it.
type Events func(ctx context.Context, s *session.Session, options conversation.Options) iter.Seq2[conversation.Batch, error]

// Finder returns what a search has found in an event.
type Finder func(*event.Event) (event.Match, bool)

// Pane is a way to show sessions.
type Pane struct {
	Events Events
	Layout transcript.Layout
	Sought Finder // with one, it opens at the first match instead of the end
}

// Show runs until the user goes back. Any other way out is an error.
func (p Pane) Show(on *screen.Screen, s *session.Session) error {
	p.Layout.BreakCode = true
	m := &model{session: s, events: p.Events, sought: p.Sought, view: view{layout: p.Layout, following: true}}
	err := on.RunReadOnly(m)
	m.feed.stop()
	return cmp.Or(err, exit.Quietly(m.status))
}
