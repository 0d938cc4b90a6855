package agent

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"ompkit/internal/sys/jsonl"
)

// Kept returns the model that the adapter's resume.model finds in a session's file.
// It returns none if the latest replies go back and forth between models, which is a router's doing.
func (p Plain) Kept(path string) (kept Kept) {
	source := p.Spec.Resume.Model
	if source == nil {
		return kept
	}
	wanted := 1
	if p.Spec.Resume.Routers.IsSet() {
		wanted = repliesToCompare
	}
	var latestFirst []string
	jsonl.LastWith(path, "", func(record []byte) bool {
		model := jsonl.Get(record, source.Path).Str
		if model != "" && source.Where.Holds(record) && gjson.ValidBytes(record) {
			latestFirst = append(latestFirst, strings.Clone(model))
		}
		return len(latestFirst) >= wanted
	})
	// A change of model is taken for the user's, unless it leads back to an earlier one.
	runs := slices.Compact(latestFirst)
	models := slices.Compact(slices.Sorted(slices.Values(runs)))
	if len(runs) > 0 && len(runs) == len(models) {
		kept.Choice.Model = runs[0]
	}
	return kept
}

// repliesToCompare is how many records are enough to show a router at work. One turn can write dozens.
const repliesToCompare = 200
