// Package tail reads a session's events from its files, and follows them as
// they grow. It opens files read-only, and knows of an agent only what a Source says.
//
// Whatever happens to the files, an event is delivered once or the tail stops.
// It goes on through a change only where it can show that nothing is doubled or skipped.
package tail

import (
	"context"
	"errors"
	"iter"
	"time"

	"ompkit/internal/conversation"
	"ompkit/internal/session/event"
	"ompkit/internal/store/logfile"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
)

// Tail is one reading of one session. It is not safe for concurrent use.
type Tail struct {
	source   Source
	options  conversation.Options
	metadata logfile.Reader

	history history
	part    int // the one that is being read
	reading *reading
	seen    *files.Stamp // of the current file when it had been read to its end
}

// Open confirms the session's identity, and that any cursor fits it.
func Open(source Source, options conversation.Options) (*Tail, error) {
	t := &Tail{source: source, options: options}
	if options.After != nil && !options.After.IsOf(source.Adapter.Name, source.ID) {
		return nil, exit.Errorf(exit.Changed, "the cursor belongs to another session than %s:%s", source.Adapter.Name, source.ID)
	}
	if !files.Exists(source.Entry) { // a picker's list can be hours old
		if moved := source.namesakes(source.Entry); len(moved) == 1 {
			source.Entry = moved[0]
		}
	}
	h, err := t.openHistory(source.Entry, source.ID)
	switch {
	case err != nil:
		return nil, err
	case options.After == nil:
		t.history = h
	default:
		err = t.join(h, *options.After.(*Cursor)) // ParseCursor makes the only kind that there is.
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

// Close closes the files. Events must have returned.
func (t *Tail) Close() { t.history.close() }

// Events yields the history and then, if it is to follow, what is added. It can be
// ranged over once, ends with the first error, and leaves nothing running.
func (t *Tail) Events(ctx context.Context) iter.Seq2[conversation.Batch, error] {
	return func(yield func(conversation.Batch, error) bool) {
		err := t.run(ctx, func(batch conversation.Batch) error {
			if !yield(batch, nil) {
				return errUnwanted
			}
			return nil
		})
		switch {
		case err == nil || errors.Is(err, errUnwanted):
		case ctx.Err() != nil:
			yield(conversation.Batch{}, context.Cause(ctx))
		default:
			yield(conversation.Batch{}, t.history[t.part].fault(err))
		}
	}
}

var errUnwanted = errors.New("the caller has had enough")

func (t *Tail) run(ctx context.Context, emit func(conversation.Batch) error) error {
	if t.reading == nil {
		if err := t.start(ctx); err != nil {
			return err
		}
	}
	if t.options.Follow {
		return t.follow(ctx, emit)
	}
	if _, err := t.catchUp(ctx, emit); err != nil {
		return err
	}
	return emit(t.caughtUp())
}

// start begins where the options say, for a tail with no cursor.
func (t *Tail) start(ctx context.Context) error {
	if t.options.Last != nil {
		if found, err := t.seekLast(ctx, *t.options.Last); found || err != nil {
			return err
		}
	}
	t.begin(0, nil)
	gap := t.history[0].gap
	switch {
	case gap == nil:
	case t.options.SkipDamaged:
		t.reading.notice = &event.Event{Kind: event.Error, Type: event.Damaged, Text: gap.Error()}
	default:
		return exit.From(gap).Hint(skipHint)
	}
	return nil
}

// catchUp delivers all whole records that the history has by now, and reports whether it had to look.
func (t *Tail) catchUp(ctx context.Context, emit func(conversation.Batch) error) (looked bool, err error) {
	for t.part < len(t.history)-1 {
		if err := t.read(ctx, emit); err != nil {
			return true, err
		}
		t.begin(t.part+1, nil)
	}

	f, now := t.reading.file, time.Now()
	stamp, _, err := files.StampOfOpen(f.fd)
	if err != nil || t.seen != nil && *t.seen == stamp {
		return false, err
	}
	if err := t.recheck(f, stamp.Size); err != nil {
		return true, err
	}
	if t.seen = nil; stamp.Settled(now) {
		t.seen = &stamp
	}
	return true, t.read(ctx, emit)
}

// recheck makes sure that a file which has changed, and now has a size, has only grown.
func (t *Tail) recheck(f *file, size int64) error {
	if f.compressed() {
		if size != f.info.Size() {
			return errOverwritten
		}
		return nil
	}
	if err := t.reading.framer.check(size); err != nil {
		return err
	}
	// Or a long record that comes in pieces would be searched for an ID after each.
	if whole, err := t.reading.framer.hasLine(size); err != nil || !whole && size > f.end {
		f.end = size
		return err
	}
	return t.identify(f, size)
}

// read delivers the records of the file that is being read, up to its known end.
func (t *Tail) read(ctx context.Context, emit func(conversation.Batch) error) error {
	r := t.reading
	for records, err := range t.records(ctx, r.framer, r.file.end) {
		if err != nil {
			return err
		}
		due, err := t.deliver(records)
		if len(due) > 0 {
			if err := emit(conversation.Batch{Events: due, Cursor: due[len(due)-1].Cursor}); err != nil {
				return err
			}
		}
		if err != nil {
			return err
		}
	}
	if line, tooLong := r.framer.unfinished(); tooLong && !t.options.SkipDamaged {
		return r.damaged(line, errTooLong)
	}
	return nil
}

func (t *Tail) caughtUp() conversation.Batch {
	if !t.reading.started {
		return conversation.Batch{CaughtUp: true}
	}
	return conversation.Batch{CaughtUp: true, Cursor: t.reading.at.String()}
}
