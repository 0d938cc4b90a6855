package agent

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"ompkit/internal/adapter"
	"ompkit/internal/session"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/jsonl"
)

// repliesToCompare is how many records are enough to show a router at work. One turn can write dozens.
const repliesToCompare = 200

// maxCommandLog is the size up to which the log of what was typed in a project is read.
const maxCommandLog = 64 << 20

// Kept returns the model that the adapter's resume.model finds in a session's file, and what hints at who chose it.
func (p Plain) Kept(s *session.Session) (kept Kept) {
	resume := p.Spec.Resume
	if resume.Model == nil {
		return kept
	}
	wanted := 1
	if resume.Routers.IsSet() {
		wanted = repliesToCompare
	}
	runs := slices.Compact(latestValues(s.Path, resume.Model, wanted))
	if len(runs) == 0 {
		return kept
	}
	kept.Choice.Model = runs[0]
	models := slices.Compact(slices.Sorted(slices.Values(runs)))
	kept.ModelsAlternate = len(runs) > len(models)
	if resume.ModelCommand != nil {
		kept.ModelCommandAt = lastTyped(resume.ModelCommand, s)
	}
	return kept
}

// latestValues returns what the last records that fit have, the latest first.
func latestValues(path string, source *adapter.Value, wanted int) (values []string) {
	jsonl.LastWith(path, "", func(record []byte) bool {
		value := jsonl.Get(record, source.Path).Str
		if value != "" && source.Where.Holds(record) && gjson.ValidBytes(record) {
			values = append(values, strings.Clone(value))
		}
		return len(values) >= wanted
	})
	return values
}

// lastTyped returns when a command was last typed in a session, or the zero time if it never was.
// A log that cannot be read may hold the command, and so counts as if that had just been typed.
func lastTyped(command *adapter.LoggedCommand, s *session.Session) (last time.Time) {
	log, err := files.ReadText(filepath.Join(filepath.Dir(s.Path), command.File), maxCommandLog)
	if files.Missing(err) {
		return last
	}
	if err != nil {
		return time.Now()
	}
	gjson.Parse(log).ForEach(func(_, entry gjson.Result) bool {
		if entry.Get(command.ID).Str == s.ID && command.Pattern.Matches(entry.Get(command.Text).Str) {
			last = entry.Get(command.Time).Time()
		}
		return true
	})
	return last
}
