package search

import (
	"cmp"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"ompkit/internal/adapter"
	"ompkit/internal/adapter/jq"
	"ompkit/internal/session/event"
	"ompkit/internal/sys/jsonl"
)

// recordFiles returns the lines of each of an adapter's examples, and of each sample of any agent.
func recordFiles(t *testing.T, spec *adapter.Adapter) (all [][]string) {
	for example := range strings.SplitSeq(spec.Examples().Text, "\n\n") {
		all = append(all, strings.Split(example, "\n"))
	}
	err := filepath.WalkDir("../../../testscript/testdata", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".jsonl" || !strings.Contains(path, "/."+spec.Name+"/") {
			return err
		}
		data, err := os.ReadFile(path)
		all = append(all, strings.Split(string(data), "\n"))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestEachWordOfAnEventIsFoundInItsRecord(t *testing.T) {
	specs, err := adapter.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	for _, spec := range specs {
		if !spec.HasSessions() {
			continue
		}
		program, err := jq.Compile(spec)
		if err != nil || spec.Search == nil {
			t.Fatal(spec.Name, "cannot be searched quickly:", err)
		}
		filterFor := cachedFilters(spec)
		checked := 0
		for _, lines := range recordFiles(t, spec) {
			for line, events := range eventsByLine(t, program, lines) {
				for _, word := range searchedWords(events) {
					checked++
					if filterFor(word) != nil && !filterFor(word).passesRecord([]byte(line)) {
						t.Errorf("%s: a search for %q would pass over %.300s", spec.Name, word, line)
					}
				}
			}
		}
		if checked < 20 {
			t.Errorf("%s: only %d words", spec.Name, checked)
		}
	}
}

func TestWordsFindACommandThatItsRecordHasOnlyAsAKey(t *testing.T) {
	specs, err := adapter.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	codex := specs[slices.IndexFunc(specs, func(spec *adapter.Adapter) bool { return spec.Name == "codex" })]
	words := NewWords("/goal")
	const typed = `{"type":"event_msg","payload":{"type":"thread_goal_updated","goal":{"objective":"Ship it"}}}`
	const other = `{"type":"event_msg","payload":{"type":"user_message","message":"Ship it"}}`
	for _, filter := range append(words.required(codex), words.recordFilter(codex)) {
		if !filter.passesRecord([]byte(typed)) || filter.passesRecord([]byte(other)) {
			t.Error("a search for /goal does not pass just the record of that command")
		}
	}
}

func cachedFilters(spec *adapter.Adapter) func(word string) *prefilter {
	filters := map[string]*prefilter{}
	return func(word string) *prefilter {
		if filters[word] == nil {
			pattern, _ := Compile(word, false)
			filters[word] = pattern.recordFilter(spec)
		}
		return filters[word]
	}
}

// eventsByLine yields each of a file's lines that is a record, with its events.
func eventsByLine(t *testing.T, program *jq.Program, lines []string) iter.Seq2[string, []event.Event] {
	return func(yield func(string, []event.Event) bool) {
		var setting jq.Setting
		var offset int64
		for _, line := range lines {
			setting.Session.Parent = cmp.Or(setting.Session.Parent, parentIn(line))
			record, err := jq.Decode(jsonl.Record{Offset: offset, Bytes: []byte(line)})
			if err != nil {
				continue
			}
			if setting.First == nil {
				setting.First = func() jq.Record { return record }
			}
			setting.Recent = setting.Recent.With(jsonl.Record{Offset: offset, Bytes: []byte(line + "\n")})
			offset += int64(len(line)) + 1
			events, err := program.Events(t.Context(), setting, []jq.Record{record})
			if err != nil {
				t.Fatal(err)
			}
			if !yield(line, events[0]) {
				return
			}
		}
	}
}

// parentIn returns the parent that an example's line gives its session, or "".
func parentIn(line string) string {
	value, _ := strings.CutPrefix(line, "$session = ")
	return gjson.Get(value, "parent").Str
}

// searchedWords returns the words of some events that a search could find.
func searchedWords(events []event.Event) (words []string) {
	anything, _ := Compile("", false)
	for i := range events {
		if !anything.pick(nil, &events[i]) {
			continue
		}
		for text := range Texts(&events[i]) {
			words = append(words, strings.FieldsFunc(text, separatesWords)...)
		}
	}
	return words
}
