package tail

import (
	"slices"
	"strings"
	"sync"

	"ompkit/internal/adapter"
	"ompkit/internal/sys/exit"
)

// history is the files that a conversation is read from, oldest first. Of each
// but the last, only the part that the next one continues counts.
type history []*file

func (h history) current() *file { return h[len(h)-1] }

func (h history) close() {
	for _, f := range h {
		f.fd.Close()
	}
}

// openHistory opens a file and all that it continues.
func (t *Tail) openHistory(entry, id string) (history, error) {
	f, err := t.open(entry, id)
	if err != nil {
		return nil, err
	}
	return t.withBases(f), nil
}

// withBases returns the history that ends in a file. A base that cannot be had
// is no error yet, since the reading may never go back that far.
func (t *Tail) withBases(f *file) history {
	survey := sync.OnceValues(t.source.Survey)
	h := history{f}
	for f.Base != "" {
		entries, _ := survey()
		base, err := t.openBase(h, entries)
		if err != nil {
			f.gap = err
			break
		}
		h = append(h, base)
		f = base
	}
	slices.Reverse(h)
	return h
}

// openBase finds among the entries the base of the oldest file so far, and opens it.
// The files so far are in later, newest first.
func (t *Tail) openBase(later history, entries []string) (*file, error) {
	f := later[len(later)-1]
	gap := func(why string) error { return changed(f.entry, "the file with its earlier history "+why) }
	candidates := matching(entries, func(entry string) bool {
		return strings.Contains(entry, f.Base) && t.source.fileID(entry) == f.Base
	})
	if len(candidates) == 0 {
		return nil, gap("is missing")
	}
	if len(candidates) > 1 {
		return nil, gap("could be either of " + candidates[0] + " and " + candidates[1])
	}
	entry := candidates[0]
	if slices.ContainsFunc(later, func(other *file) bool { return adapter.Stem(other.entry) == adapter.Stem(entry) }) {
		return nil, gap("leads back to it")
	}
	base, err := t.open(entry, t.source.Adapter.Files.ProposedID(entry))
	if err != nil {
		return nil, gap("cannot be used: " + exit.From(err).Message)
	}
	lastByte := []byte{0}
	_, _ = base.content().ReadAt(lastByte, max(f.BaseLength-1, 0)) // A failed read leaves the 0, which is no newline.
	if lastByte[0] != '\n' {
		base.fd.Close()
		return nil, gap("has changed, and no record ends where it should: " + base.entry)
	}
	base.end = f.BaseLength
	return base, nil
}
