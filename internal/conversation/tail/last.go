package tail

import (
	"context"
	"slices"
)

// seekLast begins before the last n events, unless the history has no more than
// that. It looks at ever larger windows from the end, so the rest is never read.
func (t *Tail) seekLast(ctx context.Context, n int) (found bool, err error) {
	const firstWindow = 32 << 10
	// Even for no events it begins at one, which gives a rewrite something to carry over.
	wanted := max(n, 1)
	for part, f := range slices.Backward(t.history) {
		t.part = part
		for end, window := f.end, int64(firstWindow); end > 0; window *= 2 {
			var tallies []Cursor
			if tallies, end, err = t.tally(ctx, f, max(end-window, 0), end); err != nil {
				return false, err
			}
			for _, at := range slices.Backward(tallies) {
				if wanted -= int(at.of); wanted > 0 {
					continue
				}
				at.delivered = uint64(-wanted + max(n, 1) - n)
				t.begin(part, &at)
				return true, nil
			}
		}
	}
	return false, nil
}

// tally returns, for each record with events that begins in a window, the cursor of
// a tail that begins there. It also returns where the first of the lines begins.
func (t *Tail) tally(ctx context.Context, f *file, from, to int64) (tallies []Cursor, start int64, err error) {
	window := newFramer(f, max(from-1, 0))
	if from > 0 {
		if found, err := window.skipLine(to); !found {
			return nil, to, err
		}
	}
	start = window.offset
	for records, err := range t.records(ctx, window, to) {
		if err != nil {
			return nil, 0, err
		}
		for _, r := range records {
			var at Cursor
			if at.advance(&r); r.err != nil || r.foreign {
				// Reading on from here reports it, with its line.
				at.of = 1
			}
			if at.of > 0 {
				tallies = append(tallies, at)
			}
		}
	}
	return tallies, start, nil
}
