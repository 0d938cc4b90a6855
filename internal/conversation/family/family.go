// Package family reads a session together with its sub-agents, as one stream of events.
//
// In the history, a sub-agent's events stand together at the time when it started. From then on
// the events come as they are written. Only the session itself is kept open: a sub-agent is
// read from its cursor whenever it has changed, so that one which has finished costs next to nothing.
package family

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"time"

	"ompkit/internal/conversation"
	"ompkit/internal/session"
	"ompkit/internal/session/event"
	"ompkit/internal/store"
)

// Finder knows the sub-agents of a session.
type Finder interface {
	// Children returns those that the session has started itself, oldest first, and Of returns theirs too.
	Children(parent *session.Session) []*session.Session
	Of(parent *session.Session) []*session.Session
	// Refresh looks for new ones in the places that are too costly to look at on every call.
	Refresh(parent *session.Session)
	// Stamp returns a value that changes when a sub-agent's transcript does.
	Stamp(subagent *session.Session) store.Stamp
}

// Reader is the conversation.Reader that mixes in the events of sub-agents. It takes no cursor, since
// each event has that of its own session. Options.Last counts only the events of the session itself.
type Reader struct {
	conversation.Reader
	Subagents Finder
	// Progress, if it is set, is where one reading starts. It is brought up to date ahead of each batch.
	Progress *Progress
}

// Open returns the stream of a session and its sub-agents.
func (r Reader) Open(s *session.Session, options conversation.Options) (conversation.Stream, error) {
	progress := cmp.Or(r.Progress, &Progress{})
	var err error
	if progress.Head != "" {
		if options.After, err = r.ParseCursor(progress.Head); err != nil {
			return nil, err
		}
	}
	own, err := r.Reader.Open(s, options)
	if err != nil {
		return nil, err
	}
	members := map[string]*member{}
	return &stream{Stream: own, reader: r, head: s, options: options, members: members, progress: progress}, nil
}

// stream wraps the stream of the session at the head of the family.
type stream struct {
	conversation.Stream
	reader  Reader
	head    *session.Session
	options conversation.Options
	yield   func(conversation.Batch, error) bool

	// members has, by ID, each sub-agent that has been read.
	members  map[string]*member
	progress *Progress
	// lastActivity is when any of the family was last seen to write.
	lastActivity time.Time
}

// member is how far a sub-agent has been read.
type member struct {
	cursor string
	// seen is the stamp that its transcript had at the last reading, or nil if a change might not alter that.
	seen *store.Stamp
}

var errCallerStopped = errors.New("the caller has had enough")

// Events yields the events of the whole family, or ends with the first error in any of it.
func (f *stream) Events(ctx context.Context) iter.Seq2[conversation.Batch, error] {
	return func(yield func(conversation.Batch, error) bool) {
		f.yield = yield
		if err := f.run(ctx); err != nil && !errors.Is(err, errCallerStopped) {
			yield(conversation.Batch{}, err)
		}
	}
}

func (f *stream) run(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	next, stop := iter.Pull2(f.Stream.Events(ctx))
	defer stop()
	defer cancel()

	waiting := f.reader.Subagents.Children(f.head)
	for caughtUp := false; !caughtUp; {
		batch, err, more := next()
		if !more || err != nil {
			return err
		}
		f.noteStart(batch)
		if waiting, err = f.interleave(ctx, batch, waiting); err != nil {
			return err
		}
		f.progress.Head = cmp.Or(batch.Cursor, f.progress.Head)
		caughtUp = batch.CaughtUp
	}
	if err := f.emit(conversation.Batch{CaughtUp: true}); err != nil || !f.options.Follow {
		return err
	}
	return f.follow(ctx, cancel, next)
}

// noteStart sets Since from the first of the head's last events, or to now if there are none.
func (f *stream) noteStart(batch conversation.Batch) {
	if f.options.Last == nil || !f.progress.Since.IsZero() {
		return
	}
	for _, e := range batch.Events {
		f.progress.Since = cmp.Or(f.progress.Since, e.Time)
	}
	if batch.CaughtUp {
		f.progress.Since = cmp.Or(f.progress.Since, time.Now())
	}
}

// interleave emits a batch of a session's history, with each waiting sub-agent ahead of
// the first event that is later than its start. It returns those that are still waiting.
func (f *stream) interleave(
	ctx context.Context, batch conversation.Batch, waiting []*session.Session,
) ([]*session.Session, error) {
	events := batch.Events
	for len(waiting) > 0 {
		earlier := countUpTo(events, waiting[0].Created)
		if earlier == len(events) && !batch.CaughtUp {
			break
		}
		if err := f.emitEvents(events[:earlier]); err != nil {
			return nil, err
		}
		if err := f.replay(ctx, waiting[0]); err != nil {
			return nil, err
		}
		events = events[earlier:]
		waiting = waiting[1:]
	}
	return waiting, f.emitEvents(events)
}

// countUpTo returns how many events come before the first that is later than a time.
func countUpTo(events []event.Event, limit time.Time) int {
	for i, e := range events {
		if e.Time.After(limit) {
			return i
		}
	}
	return len(events)
}

// replay emits the history of a sub-agent, with that of its own sub-agents.
func (f *stream) replay(ctx context.Context, subagent *session.Session) error {
	if f.members[subagent.ID] != nil || subagent.ID == f.head.ID {
		return nil // Transcripts can name each other as their parents.
	}
	waiting := f.reader.Subagents.Children(subagent)
	return f.read(ctx, subagent, func(batch conversation.Batch) (err error) {
		isEarlier := func(e event.Event) bool { return e.Time.Before(f.progress.Since) }
		batch.Events = slices.DeleteFunc(batch.Events, isEarlier)
		waiting, err = f.interleave(ctx, batch, waiting)
		return err
	})
}

// read hands on the batches that a sub-agent has written since it was last read.
func (f *stream) read(ctx context.Context, subagent *session.Session, take func(conversation.Batch) error) error {
	known := cmp.Or(f.members[subagent.ID], &member{cursor: f.progress.Members[subagent.ID]})
	f.members[subagent.ID] = known
	now := time.Now()
	stamp := f.reader.Subagents.Stamp(subagent)
	isGone := stamp == store.Stamp{}
	if isGone || (known.seen != nil && *known.seen == stamp) {
		return nil
	}
	known.seen = nil
	if stamp.Settled(now) {
		known.seen = &stamp
	}

	options := conversation.Options{SkipDamaged: f.options.SkipDamaged, AwaitNewline: f.options.Follow}
	if subagent.Updated.Before(f.progress.Since) {
		options.Last = new(0) // All that it has written is to be left out, and so need not be read.
	}
	if known.cursor != "" {
		var err error
		if options.After, err = f.reader.ParseCursor(known.cursor); err != nil {
			return err
		}
	}
	for batch, err := range conversation.Events(ctx, f.reader.Reader, subagent, options) {
		if err != nil {
			return err
		}
		known.cursor = cmp.Or(batch.Cursor, known.cursor)
		for i := range batch.Events {
			batch.Events[i].By = subagent.SubagentName()
		}
		if err := take(batch); err != nil {
			return err
		}
	}
	return nil
}

func (f *stream) emitEvents(events []event.Event) error {
	if len(events) == 0 {
		return nil
	}
	f.lastActivity = time.Now()
	f.progress.pass(events)
	return f.emit(conversation.Batch{Events: events})
}

func (f *stream) emit(batch conversation.Batch) error {
	if !f.yield(batch, nil) {
		return errCallerStopped
	}
	return nil
}
