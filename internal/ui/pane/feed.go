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
	// updates is closed when the tail has ended.
	updates chan update
}

// update is the history, in one piece so that the screen does not race through it, or what has been added since.
type update struct {
	from      *feed
	events    []event.Event
	isHistory bool
	// interrupted says that the connection to the session's machine is lost for now.
	interrupted bool
	err         error
}

// startFeed follows a session from its last so many events, or from its start if last is nil.
func startFeed(events Events, s *session.Session, last *int) *feed {
	ctx, cancel := context.WithCancel(context.Background())
	f := &feed{cancel: cancel, updates: make(chan update)}
	// Damage is skipped, since the user has no flag to give here and a marked gap hides nothing.
	options := conversation.Options{Last: last, Follow: true, SkipDamaged: true}
	go func() {
		defer close(f.updates)
		next := update{from: f, isHistory: true}
		wasInterrupted := false
		for batch, err := range events(ctx, s, options) {
			next.events = append(next.events, batch.Events...)
			next.err = err
			next.interrupted = batch.Interrupted != nil
			ready := len(next.events) > 0 || next.interrupted != wasInterrupted
			wasInterrupted = next.interrupted
			if next.isHistory {
				ready = batch.CaughtUp
			}
			if !ready && err == nil {
				continue
			}
			select {
			case f.updates <- next:
				next = update{from: f}
			case <-ctx.Done():
				return
			}
		}
	}()
	return f
}

// await returns the next update, or nil once the tail has ended.
func (f *feed) await() tea.Msg {
	next, open := <-f.updates
	if !open {
		return nil
	}
	return next
}

// stop returns once the tail is closed.
func (f *feed) stop() {
	if f == nil {
		return
	}
	f.cancel()
	for range f.updates {
	}
}
