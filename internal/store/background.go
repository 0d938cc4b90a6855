package store

import (
	"iter"
	"slices"
	"strings"
	"time"

	"ompkit/internal/adapter"
	"ompkit/internal/sys/jsonl"
)

// backgroundSince returns when the latest sub-agent began that has not ended, or the zero time.
func backgroundSince(spec *adapter.State, fromEnd iter.Seq[jsonl.Record]) time.Time {
	background := spec.Background
	hasEnded := map[string]bool{}
	for record := range fromEnd {
		id := jsonl.Get(record.Bytes, background.ID).Str
		if id == "" || hasEnded[id] {
			continue
		}
		if background.Starts.Holds(record.Bytes) {
			return jsonl.Time(jsonl.Get(record.Bytes, spec.Time))
		}
		ends := func(end adapter.Where) bool { return end.Holds(record.Bytes) }
		if slices.ContainsFunc(background.Ends, ends) {
			hasEnded[strings.Clone(id)] = true
		}
	}
	return time.Time{}
}
