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
		var base *file
		entries, _ := survey()
		if base, f.gap = t.openBase(h, entries); f.gap != nil {
			break
		}
		h, f = append(h, base), base
	}
	slices.Reverse(h)
	return h
}

// openBase opens the one of some entries that the last of the later files continues.
func (t *Tail) openBase(later history, entries []string) (*file, error) {
	f := later[len(later)-1]
	gap := func(why string) error { return changed(f.entry, "the file with its earlier history "+why) }
	candidates := matching(entries, func(entry string) bool { return strings.Contains(entry, f.Base) && t.source.fileID(entry) == f.Base })
	switch {
	case len(candidates) == 0:
		return nil, gap("is missing")
	case len(candidates) > 1:
		return nil, gap("could be either of " + candidates[0] + " and " + candidates[1])
	case slices.ContainsFunc(later, func(other *file) bool { return adapter.Stem(other.entry) == adapter.Stem(candidates[0]) }):
		return nil, gap("leads back to it")
	}
	base, err := t.open(candidates[0], t.source.Adapter.Files.ProposedID(candidates[0]))
	if err != nil {
		return nil, gap("cannot be used: " + exit.From(err).Message)
	}
	last := []byte{0}
	if _, _ = base.content().ReadAt(last, max(f.BaseLength-1, 0)); last[0] != '\n' {
		base.fd.Close()
		return nil, gap("has changed, and no record ends where it should: " + base.entry)
	}
	base.end = f.BaseLength
	return base, nil
}
