package tail

import (
	"cmp"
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
	// part is the index in the history of the file that is being read.
	part int
	// progress is nil until the place to start from is known.
	progress *progress
	// seen is the stamp that the current file had when it was last read to its end, or nil if that is unknown.
	seen *files.Stamp
}

// emitFunc hands a batch to the caller. An error from it ends the tail.
type emitFunc func(conversation.Batch) error

// Open confirms the session's identity, and that any cursor fits it.
func Open(source Source, options conversation.Options) (*Tail, error) {
	source.FileID = cmp.Or(source.FileID, source.ID)
	t := &Tail{source: source, options: options}
	after, isOurs := options.After.(*Cursor)
	if options.After != nil && (!isOurs || !after.IsOf(source.Adapter.Name, source.ID)) {
		return nil, exit.Errorf(exit.Changed, "the cursor belongs to another session than %s:%s",
			source.Adapter.Name, source.ID)
	}
	// The file may have moved since it was listed, as a picker's list can be hours old.
	if !files.Exists(source.Entry) {
		if moved := source.sameName(source.Entry); len(moved) == 1 {
			source.Entry = moved[0]
		}
	}
	h, err := t.openHistory(source.Entry, source.FileID)
	if err != nil {
		return nil, err
	}
	if options.After == nil {
		t.history = h
		return t, nil
	}
	if err := t.join(h, *after); err != nil {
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
				return errCallerStopped
			}
			return nil
		})
		switch {
		case err == nil || errors.Is(err, errCallerStopped):
			return
		case ctx.Err() != nil:
			yield(conversation.Batch{}, context.Cause(ctx))
		default:
			yield(conversation.Batch{}, t.history[t.part].explain(err))
		}
	}
}

// errCallerStopped unwinds a tail whose caller has left the loop over Events. The caller never sees it.
var errCallerStopped = errors.New("the caller has had enough")

func (t *Tail) run(ctx context.Context, emit emitFunc) error {
	if t.options.FirstBytes > 0 || t.options.LastBytes > 0 {
		return t.readEnd(ctx, emit)
	}
	if t.progress == nil {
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

// start chooses where a tail with no cursor begins: before the last events, or at the beginning.
func (t *Tail) start(ctx context.Context) error {
	if t.options.Last != nil {
		if found, err := t.seekLast(ctx, *t.options.Last); found || err != nil {
			return err
		}
	}
	t.begin(0, nil)
	gap := t.history[0].gap
	if gap == nil {
		return nil
	}
	if !t.options.SkipDamaged {
		return exit.From(gap).Hint(skipHint)
	}
	t.progress.notice = &event.Event{Kind: event.Error, Type: event.Damaged, Text: gap.Error()}
	return nil
}

// catchUp delivers all whole records that the history has by now. It reports whether it had to
// look for any, which it does not if the current file's stamp shows that nothing has changed.
func (t *Tail) catchUp(ctx context.Context, emit emitFunc) (looked bool, err error) {
	for t.part < len(t.history)-1 {
		if err := t.read(ctx, emit); err != nil {
			return true, err
		}
		t.begin(t.part+1, nil)
	}

	f := t.progress.file
	now := time.Now()
	stamp, _, err := files.StampOfOpen(f.fd)
	if err != nil {
		return false, err
	}
	if t.seen != nil && *t.seen == stamp {
		return false, nil
	}
	if err := t.recheck(f, stamp.Size); err != nil {
		return true, err
	}
	t.seen = nil
	if stamp.Settled(now) {
		t.seen = &stamp
	}
	return true, t.read(ctx, emit)
}

// recheck makes sure that a file which has changed has only grown, and moves its end to the new size.
func (t *Tail) recheck(f *file, size int64) error {
	if f.isEncoded() {
		if size != f.info.Size() {
			return errOverwritten
		}
		return nil
	}
	if err := t.progress.framer.check(size); err != nil {
		return err
	}
	// The identity is read again only once there is a whole new line. Otherwise a long
	// record that comes in pieces would be searched for an ID after each piece.
	whole, err := t.progress.framer.hasLine(size)
	if err != nil || (!whole && size > f.end) {
		f.end = size
		return err
	}
	return t.identify(f, size)
}

// read delivers the records of the file that is being read, up to its known end.
func (t *Tail) read(ctx context.Context, emit emitFunc) error {
	p := t.progress
	for records, err := range t.records(ctx, p.file, p.framer, p.file.end) {
		if err != nil {
			return err
		}
		// The events ahead of a record that stops the tail still go out.
		due, stop := t.deliver(records)
		if len(due) > 0 {
			if err := emit(conversation.Batch{Events: due, Cursor: due[len(due)-1].Cursor}); err != nil {
				return err
			}
		}
		if stop != nil {
			return stop
		}
	}
	if line, tooLong := p.framer.unfinished(); tooLong && !t.options.SkipDamaged {
		return p.damaged(line, errTooLong)
	}
	return nil
}

// caughtUp returns the batch that says that there are no more events for now.
func (t *Tail) caughtUp() conversation.Batch {
	batch := conversation.Batch{CaughtUp: true, Entry: t.history.current().entry}
	if t.progress.started {
		batch.Cursor = t.progress.at.String()
	}
	return batch
}

// takesUnfinished reports whether a whole last record is delivered without its newline, as no more will be read.
func (t *Tail) takesUnfinished() bool { return !t.options.Follow && !t.options.AwaitNewline }
