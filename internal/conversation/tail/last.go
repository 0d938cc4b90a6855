package tail

import (
	"context"
	"slices"
)

// seekLast begins the reading before the last n events, and reports false if the history has too few.
// It looks at ever larger windows from the end, so the rest of the history is never read.
func (t *Tail) seekLast(ctx context.Context, n int) (found bool, err error) {
	const firstWindow = 32 << 10
	// Even when n is 0, the reading begins in a record with an event, which gives a
	// rewrite something to carry over. That extra event counts as delivered.
	missing := max(n, 1)
	extra := missing - n
	for part, f := range slices.Backward(t.history) {
		t.part = part
		f.repeats = newRepeats(t.source.Adapter.Tail.RecordID, f.end)
		f.repeats.settled = f.end
		end := f.end
		for window := int64(firstWindow); end > 0; window *= 2 {
			cursors, start, err := t.cursorsIn(ctx, f, max(end-window, 0), end)
			if err != nil {
				return false, err
			}
			for _, at := range slices.Backward(cursors) {
				missing -= int(at.total)
				if missing <= 0 {
					surplus := -missing
					at.delivered = uint64(surplus + extra)
					t.begin(part, &at)
					return true, nil
				}
			}
			end = start
		}
	}
	return false, nil
}

// cursorsIn returns a cursor at the start of each record that has events and begins in a window
// of a file. It also returns the offset of the first line that begins in the window.
func (t *Tail) cursorsIn(ctx context.Context, f *file, from, to int64) (cursors []Cursor, start int64, err error) {
	window, found, err := newFramerWithin(f, from, to)
	if !found {
		return nil, to, err
	}
	window.takesUnfinished = t.takesUnfinished()
	start = window.offset
	if err := f.repeats.learn(f, max(start-nearRepeats, 0)); err != nil {
		return nil, 0, err
	}
	for records, err := range t.records(ctx, f, window, to) {
		if err != nil {
			return nil, 0, err
		}
		for _, r := range records {
			if f.repeats.note(r.id, r.offset) {
				r.events = nil
			}
			var at Cursor
			at.advance(&r)
			if r.adapterErr != nil || r.foreign {
				// The fault counts as one event. Reading on from here then reports it, with its line.
				at.total = 1
			}
			if at.total > 0 {
				cursors = append(cursors, at)
			}
		}
	}
	return cursors, start, nil
}
