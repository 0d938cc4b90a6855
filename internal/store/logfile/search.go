package logfile

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"ompkit/internal/adapter"
	"ompkit/internal/sys/jsonl"
)

// search is a text that is looked for between two offsets.
type search struct {
	text     string
	from, to int64
}

// searchWide returns the value that a head or tail source finds within Wide of its end of the file.
func (f *File) searchWide(source adapter.Source) gjson.Result {
	size := f.records.Size()
	if source.In == adapter.Head {
		return f.searchBetween(source, 0, min(Wide, size))
	}
	// A record that the agent repeats is usually near the end, which spares the search.
	if near := f.valueWithin(source, Near); near.Exists() || size <= Near {
		return near
	}
	return f.searchBetween(source, max(size-Wide, 0), size)
}

// searchBetween returns the first value that a head source finds between two offsets, or the last for any other.
func (f *File) searchBetween(source adapter.Source, from, to int64) (found gjson.Result) {
	attempt := search{text: sourceMark(source), from: from, to: to}
	if slices.Contains(f.fruitless, attempt) {
		return found
	}
	lines := 0
	for line := range f.records.Containing([]byte(attempt.text), from, to) {
		lines++
		if value := f.valueIn(line, source); value.Exists() {
			found = value
		}
		if found.Exists() && source.In == adapter.Head {
			break
		}
	}
	if lines == 0 {
		f.fruitless = append(f.fruitless, attempt)
	}
	return found
}

// sourceMark returns a text that each record has in which a source finds a value.
// It prefers one that starts with a rare byte, for which a search is several times as fast.
func sourceMark(source adapter.Source) string {
	isRare := func(r rune) bool { return unicode.IsUpper(r) || r == '_' || r == '-' }
	mark := keyMark(source.Path)
	for _, path := range slices.Sorted(maps.Keys(source.Where)) {
		value := source.Where[path].Text
		rare := strings.IndexFunc(value, isRare)
		if rare >= 0 && jsonl.IsPlainWord(value) && !isRare(rune(mark[0])) {
			mark = value[rare:]
		}
	}
	return mark
}
