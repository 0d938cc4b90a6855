// Package pane shows a session's live tail on a screen that scrolls.
package pane

import (
	"cmp"
	"context"
	"iter"

	"ompkit/internal/exit"
	"ompkit/internal/screen"
	"ompkit/internal/session"
	"ompkit/internal/tail"
	"ompkit/internal/transcript"
)

// Events is a tail of a session, opened and closed by ranging over it.
type Events func(ctx context.Context, s *session.Session, options tail.Options) iter.Seq2[tail.Batch, error]

// Show runs until the user goes back. Any other way out is an error.
func Show(on *screen.Screen, s *session.Session, events Events, layout transcript.Layout) error {
	layout.BreakCode = true
	m := &model{session: s, events: events, view: view{layout: layout, following: true}}
	err := on.Run(m)
	m.feed.stop()
	return cmp.Or(err, exit.Quietly(m.status))
}
