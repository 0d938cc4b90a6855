package tail

import (
	"cmp"
	"errors"
	"slices"

	"github.com/cespare/xxhash/v2"

	"ompkit/internal/session/event"
	"ompkit/internal/sys/exit"
)

// join goes on in another history from the place that a cursor had in an
// earlier one. It takes the history over, or closes it and changes nothing.
func (t *Tail) join(h history, at Cursor) error {
	part, after, err := t.place(h, at)
	if err != nil {
		h.close()
		return err
	}
	t.history.close()
	t.history = h
	if t.begin(part, after); after == nil {
		t.reading.notice = &event.Event{Kind: event.Status, Type: event.Rewound, Text: "the latest turns were undone; the session goes on from an earlier point"}
	}
	return nil
}

// place returns the part of a history that comes next, and the cursor within it.
// There is none if the cursor is in turns that the history has undone.
func (t *Tail) place(h history, at Cursor) (part int, after *Cursor, err error) {
	if t.source.Generation != nil {
		part = slices.IndexFunc(h, func(f *file) bool { return hashName(f.entry) == at.name })
	}
	if part < 0 {
		part, err = t.fork(h, at)
		return part, nil, err
	}
	if after, err = t.find(h[part], at); err != nil {
		return 0, nil, err
	}
	if part < len(h)-1 && int64(after.offset) >= h[part].end {
		return part + 1, nil, nil
	}
	return part, after, nil
}

// fork returns the first part of a history that is not on the way to a cursor in a file that it has left out.
func (t *Tail) fork(h history, at Cursor) (part int, err error) {
	misfit := changed(h.current().entry, "the place that was reached is not in its history")
	entries, _ := t.source.Survey()
	entries = matching(entries, func(entry string) bool { return hashName(entry) == at.name })
	if len(entries) != 1 || t.source.Adapter.Tail.Base == nil {
		return 0, misfit
	}
	left, err := t.openHistory(entries[0], t.source.Adapter.Files.ProposedID(entries[0]))
	if err != nil {
		return 0, err
	}
	defer left.close()
	if _, err := t.find(left.current(), at); err != nil {
		return 0, err
	}
	for ; hashName(h[part].entry) == hashName(left[part].entry); part++ {
		// A rewind cuts a history short. It never brings back what an earlier one undid.
		if part == len(h)-1 || h[part].end > left[part].end {
			return 0, misfit
		}
	}
	// Nor does it bring in another session's turns, or some that cannot be seen.
	if h[part].id != t.source.ID || part == 0 && h[0].gap != nil {
		return 0, misfit
	}
	return part, nil
}

// find returns a cursor's place in a file: where it was, or where a rewrite that the adapter declares has put it.
func (t *Tail) find(f *file, at Cursor) (*Cursor, error) {
	if f.inode == at.inode {
		frames, _ := newFramer(f, int64(at.offset)).next(f.Length) // an error is one more way not to fit
		if len(frames) > 0 {
			if r, _ := t.inspect(frames[0]); r.hash == at.hash && r.offset == int64(at.offset) {
				return &at, nil
			}
		}
	}
	// A replacement often gets the inode of the one before last, so that alone rules nothing out.
	// In another root, the same records are a copy, and so another session.
	sameRoot := slices.ContainsFunc(t.source.Roots, func(dir string) bool { return hashRoot(dir) == at.root })
	if at.first != 0 && sameRoot && hashName(f.entry) == at.name {
		if found, err := t.carryOver(f, at); !errors.Is(err, errLost) {
			return found, f.fault(err)
		}
	}
	how := errReplaced.Error()
	if f.inode == at.inode {
		how = "it was truncated, overwritten or replaced"
	}
	return nil, exit.Errorf(exit.Changed, "%s: %s, and the place that was reached is not in it", f.entry, how).Hint(startOverHint)
}

var errLost = errors.New("the records that were read are not all there")

// carryOver looks for every record that a cursor has passed, in order and with none between them.
func (t *Tail) carryOver(f *file, at Cursor) (*Cursor, error) {
	var retraced Cursor
	var found *Cursor
	for lines := newFramer(f, 0); ; {
		frames, err := lines.next(f.Length)
		if len(frames) == 0 && (found == nil || err != nil) {
			return nil, cmp.Or(err, errLost)
		} else if len(frames) == 0 {
			return found, nil
		}
		for _, line := range frames {
			if mark, _ := t.mark(line, xxhash.Sum64(line.bytes)); retraced.first == 0 && mark != at.first {
				continue
			}
			r, _ := t.inspect(line)
			// The cursor may be on damage after the last mark, which a rewrite drops and a copy keeps.
			if found != nil && r.mark != 0 {
				return found, nil
			}
			if retraced.advance(&r); retraced.chain == at.chain && (found == nil || r.hash == at.hash) {
				found = new(at)
				found.offset, found.hash = retraced.offset, retraced.hash
			}
		}
	}
}
