package store

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"time"

	"ompkit/internal/adapter"
	"ompkit/internal/sys/jsonl"
)

// Background is what the sub-agents in a session's own file are doing. A time is zero if there is no such sub-agent.
type Background struct {
	// Started is when the latest one began that has not ended.
	Started time.Time
	// Asked is when such a one last asked for a permission that is yet to be answered.
	Asked time.Time
	// ended is when one last ended.
	ended time.Time
}

// readBackground takes records from the last one back. Only with findsStart does it go beyond the recent ones.
func readBackground(spec *adapter.State, fromEnd iter.Seq[jsonl.Record], findsStart bool) (found Background) {
	const recent = 1000
	hasEnded := map[string]bool{}
	round := lastRound{answered: map[string]bool{}}
	count := 0
	for record := range fromEnd {
		count++
		if count > recent && (!findsStart || !found.Started.IsZero()) {
			break
		}
		id := jsonl.Get(record.Bytes, spec.Background.ID).Str
		if id == "" || hasEnded[id] {
			continue
		}
		holds := func(where adapter.Where) bool { return where.Holds(record.Bytes) }
		at := jsonl.Time(jsonl.Get(record.Bytes, spec.Time))
		said, means := signOf(record.Bytes, spec)
		switch {
		case holds(spec.Background.Starts):
			found.Started = cmp.Or(found.Started, at)
		case slices.ContainsFunc(spec.Background.Ends, holds):
			hasEnded[strings.Clone(id)] = true
			found.ended = cmp.Or(found.ended, at)
		case means && said.Means == adapter.MeansResult:
			round.answer(said.calls)
		case means && said.Means == adapter.MeansApproval && slices.ContainsFunc(said.calls, round.isUnanswered):
			found.Asked = cmp.Or(found.Asked, at)
		}
	}
	return found
}
