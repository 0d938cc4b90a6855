package family

import (
	"cmp"
	"context"
	"time"

	"ompkit/internal/conversation"
	"ompkit/internal/session"
)

const (
	// busyFor is how long after its last event a family counts as being at work.
	// A sub-agent starts only upon a call, so a new one is looked for only then.
	busyFor = 30 * time.Second
	// busyPoll is how often the sub-agents of a family at work are looked at.
	busyPoll = 200 * time.Millisecond
	// refreshEvery spaces out the costly looks for new sub-agents.
	refreshEvery = time.Second
)

// news is what the head's stream has given.
type news struct {
	batch conversation.Batch
	err   error
}

// follow emits what the family writes from now on. It returns only with an error, and calls
// cancel to end the head's stream before it does.
func (f *stream) follow(ctx context.Context, cancel func(), next func() (conversation.Batch, error, bool)) error {
	fromHead := make(chan news)
	go func() {
		defer close(fromHead)
		for batch, err, more := next(); more; batch, err, more = next() {
			fromHead <- news{batch, err}
		}
	}()
	defer func() {
		cancel()
		for range fromHead {
		}
	}()

	f.lastActivity = time.Now()
	var lastRefresh time.Time
	for {
		var latest news
		select {
		case latest = <-fromHead:
		case <-time.After(f.pollInterval()):
		}
		if latest.err != nil {
			return latest.err
		}
		if f.isBusy() && time.Since(lastRefresh) >= refreshEvery {
			f.reader.Subagents.Refresh(f.head)
			lastRefresh = time.Now()
		}
		if err := f.catchUp(ctx, latest.batch); err != nil {
			return err
		}
	}
}

// catchUp emits a batch of the head's, and what the sub-agents have written. The batch may be empty.
func (f *stream) catchUp(ctx context.Context, batch conversation.Batch) error {
	if batch.CaughtUp && batch.Entry != f.head.Entry {
		// The agent moves a session's sub-agents along with it.
		moved := *f.head
		moved.Entry = batch.Entry
		moved.Path = batch.Entry
		f.head = &moved
		f.lastActivity = time.Now()
	}
	// A known sub-agent's last words go ahead of the head's answer to them, and a new one follows its call.
	var started []*session.Session
	for _, subagent := range f.reader.Subagents.Of(f.head) {
		if f.members[subagent.ID] == nil {
			started = append(started, subagent)
			continue
		}
		err := f.read(ctx, subagent, func(own conversation.Batch) error { return f.emitEvents(own.Events) })
		if err != nil {
			return err
		}
	}
	wasCaughtUp := batch.CaughtUp
	batch.CaughtUp = true // No sub-agent is to wait for a later batch.
	if _, err := f.interleave(ctx, batch, started); err != nil || !wasCaughtUp {
		return err
	}
	return f.emit(conversation.Batch{CaughtUp: true})
}

func (f *stream) isBusy() bool { return time.Since(f.lastActivity) < busyFor }

func (f *stream) pollInterval() time.Duration {
	interval := cmp.Or(f.options.Poll, conversation.DefaultPoll)
	if f.isBusy() {
		return min(interval, busyPoll)
	}
	return interval
}
