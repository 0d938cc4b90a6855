package rows

import (
	"cmp"
	"context"
	"time"

	"ompkit/internal/conversation"
	"ompkit/internal/store"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/notify"
)

// A commit shows only once its writer has noted it in shared memory, of which nothing tells. So each change to the
// files is followed by several looks: the first after firstFollowUp, and each later one after five times the pause.
const (
	firstFollowUp = 4 * time.Millisecond
	lastFollowUp  = 3 * time.Second
)

// follow delivers the history and then whatever is added to it. It returns only with an error.
func (st *stream) follow(ctx context.Context, run *run) error {
	w := waker{notices: &notify.Watcher{}, places: st.store.Places(store.UnitOf(st.session)), pause: firstFollowUp}
	w.poll = cmp.Or(st.options.Poll, conversation.DefaultPoll)
	if !st.options.NoNotify {
		w.notices = notify.New()
	}
	defer w.notices.Close()
	for isFirst := true; ; isFirst = false {
		w.notices.Watch(w.places) // The log comes and goes.
		w.stamps = files.StampsOf(w.places)
		foundAny, err := st.catchUp(ctx, run)
		if err == nil && (foundAny || isFirst) {
			err = st.emit(st.caughtUp())
		}
		if err != nil {
			return err
		}
		if err := w.await(ctx); err != nil {
			return err
		}
	}
}

// waker says when to ask the database again.
type waker struct {
	notices *notify.Watcher
	places  []string
	// stamps has the state that the places had before the last look.
	stamps      files.Stamps
	poll, pause time.Duration
}

func (w *waker) await(ctx context.Context) error {
	for {
		isFollowUp := w.pause <= lastFollowUp
		pause := w.poll
		if isFollowUp {
			pause = min(w.pause, w.poll)
			w.pause *= 5
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-w.notices.Woken:
			time.Sleep(firstFollowUp) // One commit is many writes, and any session's commit wakes every follower.
			w.notices.Take()
			w.pause = firstFollowUp
			return nil
		case <-time.After(pause):
		}
		if w.stamps.Changed() {
			w.pause = firstFollowUp
			return nil
		}
		if isFollowUp {
			return nil
		}
	}
}
