package tail

import (
	"context"

	"ompkit/internal/conversation"
)

// readEnd delivers the records within so many bytes of the start or the end of the history, and reads nothing else.
func (t *Tail) readEnd(ctx context.Context, emit emitFunc) error {
	var length int64
	for _, f := range t.history {
		length += f.end
	}
	from, to := int64(0), t.options.FirstBytes
	if t.options.LastBytes > 0 {
		from, to = length-t.options.LastBytes, length
	}
	for part, f := range t.history {
		partLength := f.end
		if from < partLength && to > 0 {
			if err := t.readWindow(ctx, emit, part, from, min(to, partLength)); err != nil {
				return err
			}
		}
		from -= partLength
		to -= partLength
	}
	return emit(conversation.Batch{CaughtUp: true})
}

// readWindow delivers the records that lie whole between two offsets in a part of the history.
func (t *Tail) readWindow(ctx context.Context, emit emitFunc, part int, from, to int64) error {
	f := t.history[part]
	lines, found, err := newFramerWithin(f, from, to)
	if !found {
		return err
	}
	f.repeats = newRepeats(t.source.Adapter.Tail.RecordID, 0) // Only a repetition within the window is looked for.
	t.begin(part, nil)
	lines.takesUnfinished = true
	t.progress.framer = lines
	f.end = to
	return t.read(ctx, emit)
}
