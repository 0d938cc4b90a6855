package pane

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"ompkit/internal/conversation"
	"ompkit/internal/session"
	"ompkit/internal/session/event"
)

// feed runs a tail, and hands its events to the screen.
type feed struct {
	cancel context.CancelFunc
	news   chan news // closed when the tail has ended
}

// news is the history, in one piece so that the screen does not race through it, or what has been added since.
type news struct {
	from    *feed
	events  []event.Event
	history bool
	err     error
}

func startFeed(events Events, s *session.Session, last *int) *feed {
	ctx, cancel := context.WithCancel(context.Background())
	f := &feed{cancel: cancel, news: make(chan news)}
	go func() {
		defer close(f.news)
		next := news{from: f, history: true}
		// There is no flag to give here, and a marked gap hides nothing.
		for batch, err := range events(ctx, s, conversation.Options{Last: last, Follow: true, SkipDamaged: true}) {
			next.events, next.err = append(next.events, batch.Events...), err
			if err == nil && (next.history && !batch.CaughtUp || !next.history && len(next.events) == 0) {
				continue
			}
			select {
			case f.news <- next:
				next = news{from: f}
			case <-ctx.Done():
				return
			}
		}
	}()
	return f
}

func (f *feed) await() tea.Msg {
	if next, ok := <-f.news; ok {
		return next
	}
	return nil
}

// stop returns once the tail is closed.
func (f *feed) stop() {
	if f == nil {
		return
	}
	f.cancel()
	for range f.news {
	}
}
