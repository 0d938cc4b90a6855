package tail

import (
	"errors"
	"slices"

	"github.com/cespare/xxhash/v2"

	"ompkit/internal/session/event"
)

// join goes on in another history from the place that a cursor had in an earlier one. On success
// the tail owns the new history. On failure join closes it, and leaves the tail as it was.
func (t *Tail) join(h history, at Cursor) error {
	part, after, err := t.resumePoint(h, at)
	if err != nil {
		h.close()
		return err
	}
	t.history.close()
	t.history = h
	t.begin(part, after)
	if after == nil {
		t.progress.notice = &event.Event{
			Kind: event.Status,
			Type: event.Rewound,
			Text: "the latest turns were undone; the session goes on from an earlier point",
		}
	}
	return nil
}

// resumePoint returns the part of a history to read next, and the cursor to go on from within it.
// The cursor that it returns is nil if the given one is in turns that the history has undone.
func (t *Tail) resumePoint(h history, at Cursor) (part int, after *Cursor, err error) {
	if t.source.Generation != nil {
		part = slices.IndexFunc(h, func(f *file) bool { return t.source.hashName(f.entry) == at.name })
	}
	if part < 0 {
		part, err = t.divergence(h, at)
		return part, nil, err
	}
	after, err = t.find(h[part], at)
	if err != nil {
		return 0, nil, err
	}
	// The cursor may lie beyond the point from which the next part continues this one.
	if part < len(h)-1 && int64(after.offset) >= h[part].end {
		return part + 1, nil, nil
	}
	return part, after, nil
}

// divergence handles a cursor in a file that a history has left out, as after a rewind. It opens
// the abandoned history that ends in that file, and returns the first part of h that it does not share.
func (t *Tail) divergence(h history, at Cursor) (part int, err error) {
	misfit := changed(h.current().entry, "the place that was reached is not in its history")
	entries, _ := t.source.Survey()
	entries = matching(entries, func(entry string) bool { return t.source.hashName(entry) == at.name })
	if len(entries) != 1 || t.source.Adapter.Tail.Base == nil {
		return 0, misfit
	}
	abandoned, err := t.openHistory(entries[0], t.source.Adapter.Files.ProposedID(entries[0]))
	if err != nil {
		return 0, err
	}
	defer abandoned.close()
	if _, err := t.find(abandoned.current(), at); err != nil {
		return 0, err
	}
	for t.source.hashName(h[part].entry) == t.source.hashName(abandoned[part].entry) {
		// A rewind cuts a history short. It never brings back what an earlier one undid.
		if part == len(h)-1 || h[part].end > abandoned[part].end {
			return 0, misfit
		}
		part++
	}
	// A rewind also never brings in another session's turns, or turns that cannot be seen.
	if h[part].id != t.source.FileID || (part == 0 && h[0].gap != nil) {
		return 0, misfit
	}
	return part, nil
}

// find returns a cursor's place in a file: where it was, or where a rewrite that the adapter declares has put it.
func (t *Tail) find(f *file, at Cursor) (*Cursor, error) {
	if f.inode == at.inode && t.isInPlace(f, at) {
		return &at, nil
	}
	// The file may have been rewritten even if its inode is the same, since a replacement often gets the inode
	// of the file before last. The root has to match: in another, the same records are a copy, and so another session.
	sameRoot := slices.ContainsFunc(t.source.Roots, func(dir string) bool { return hashRoot(dir) == at.root })
	if t.source.Adapter.Tail.Rewinds && sameRoot && t.source.hashName(f.entry) == at.name {
		if found, err := t.afterRewind(f, at); !errors.Is(err, errLost) {
			return found, f.explain(err)
		}
	}
	if at.first != 0 && sameRoot && t.source.hashName(f.entry) == at.name {
		if found, err := t.carryOver(f, at); !errors.Is(err, errLost) {
			return found, f.explain(err)
		}
	}
	how := errReplaced.Error()
	if f.inode == at.inode {
		how = "it was truncated, overwritten or replaced"
	}
	return nil, changed(f.entry, how+", and the place that was reached is not in it").Hint(startOverHint)
}

// isInPlace reports whether the record that a cursor names is still at its offset in a file.
func (t *Tail) isInPlace(f *file, at Cursor) bool {
	lines := newFramer(f, int64(at.offset))
	lines.takesUnfinished = true
	frames, _ := lines.next(f.Length) // An error is one more way not to fit.
	if len(frames) == 0 {
		return false
	}
	r, _ := t.inspect(frames[0])
	return at.names(&r) && r.offset == int64(at.offset)
}

var errLost = errors.New("the records that were read are not all there")

// carryOver returns a cursor's place in a rewritten file. The file must have every record that the
// cursor has passed, in order and with none between them. Otherwise the error is errLost.
func (t *Tail) carryOver(f *file, at Cursor) (*Cursor, error) {
	var retraced Cursor
	var found *Cursor
	lines := newFramer(f, 0)
	lines.takesUnfinished = true
	for line, err := range lines.upTo(f.Length) {
		if err != nil {
			return nil, err
		}
		// The records ahead of the chain's start are passed over without being decoded.
		mark, _ := t.mark(line, xxhash.Sum64(line.bytes))
		if retraced.first == 0 && mark != at.first {
			continue
		}
		r, _ := t.inspect(line)
		// The search goes on past a match until the next mark. The cursor may be
		// on damage after its last mark, which a rewrite drops and a copy keeps.
		if found != nil && r.mark != 0 {
			return found, nil
		}
		retraced.advance(&r)
		// An agent adds to the records of a document, so one that has changed may have events that were not read.
		isAsRead := at.names(&r) || f.lines == nil
		if retraced.chain == at.chain && isAsRead && (found == nil || at.names(&r)) {
			found = new(at)
			found.offset = retraced.offset
			found.hash = retraced.hash
		}
	}
	if found == nil {
		return nil, errLost
	}
	return found, nil
}
