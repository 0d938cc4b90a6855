package jq

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/itchyny/gojq"

	"ompkit/internal/session/event"
	"ompkit/internal/sys/jsonl"
)

// Example is a record in an adapter's document, with the events that it should
// give and those that it gives. Each event is a line in one canonical form.
type Example struct {
	Line      int
	Want, Got []string
}

// Passes reports whether the record gives what it should.
func (e Example) Passes() bool { return slices.Equal(e.Want, e.Got) }

// exampleFile is the records of the examples since the last blank line, which a program sees as one file.
type exampleFile struct {
	setting Setting
	size    int64
}

func newExampleFile() *exampleFile { return &exampleFile{setting: Setting{Counting: true}} }

// add decodes the file's next line.
func (f *exampleFile) add(text string) (Record, error) {
	record, err := Decode(jsonl.Record{Offset: f.size, Bytes: []byte(text)})
	f.setting.Recent = f.setting.Recent.With(jsonl.Record{Offset: f.size, Bytes: []byte(text + "\n")})
	f.size += int64(len(text)) + 1
	if f.setting.First == nil {
		f.setting.First = func() Record { return record }
	}
	return record, err
}

// Examples runs the document's examples. It is an error if there are none, or the program fails on one.
func (p *Program) Examples(ctx context.Context) ([]Example, error) {
	var examples []Example
	file := newExampleFile()
	for i, line := range strings.Split(p.spec.Examples().Text, "\n") {
		number := i + 1
		line = strings.TrimSpace(line)
		var err error
		switch {
		case line == "":
			file = newExampleFile()
		case strings.HasPrefix(line, "$session"):
			err = p.readSession(line, number, &file.setting.Session)
		case !strings.HasPrefix(line, "=>"):
			var example Example
			example, err = p.runExample(ctx, file, line, number)
			examples = append(examples, example)
		case len(examples) == 0:
			err = p.errorAt(number, "an event comes before any record")
		default:
			err = p.readWanted(line, number, &examples[len(examples)-1])
		}
		if err != nil {
			return nil, err
		}
	}
	if len(examples) == 0 {
		return nil, p.errorAt(1, "there is no example block, so nothing was checked")
	}
	return examples, nil
}

// readSession reads a line of the form "$session = {…}".
func (p *Program) readSession(line string, number int, into *Session) error {
	_, value, _ := strings.Cut(line, "=")
	*into = Session{}
	if json.Unmarshal([]byte(value), into, json.RejectUnknownMembers(true)) != nil {
		return p.errorAt(number, "$session must be set to an object with any of id, parent, created and cwd")
	}
	return nil
}

// readWanted adds the event on a line that starts with "=>" to those that an example should give.
func (p *Program) readWanted(line string, number int, example *Example) error {
	text := strings.TrimSpace(strings.TrimPrefix(line, "=>"))
	record, err := Decode(jsonl.Record{Bytes: []byte(text)})
	if err != nil {
		return p.malformedExample(number, err)
	}
	want, err := toEvent(record.value, "")
	if err != nil {
		return p.errorAt(number, "the event is invalid: %v", err)
	}
	example.Want = append(example.Want, canonical(want))
	return nil
}

func (p *Program) malformedExample(number int, err error) error {
	return p.errorAt(number, "the example %v", err).
		Hint("write a record on one line, then each of its events on a line after =>")
}

// runExample returns the example for the record on a line, with the events that it gives.
// Its error may quote values, since an example is not conversation.
func (p *Program) runExample(ctx context.Context, file *exampleFile, line string, number int) (Example, error) {
	record, err := file.add(line)
	if err != nil {
		return Example{}, p.malformedExample(number, err)
	}
	events, err := p.run(ctx, file.setting, []Record{record})
	if err != nil {
		failure := p.errorAt(p.spec.Program().LastBlock, "jq: %v", err).Hint("on the example at line %d", number)
		if invalid, ok := errors.AsType[invalidEventError](err); ok {
			output, _ := gojq.Marshal(invalid.output)
			failure = failure.Hint("it gave %.500s", output)
		}
		return Example{}, failure
	}
	example := Example{Line: number}
	for _, got := range events[0] {
		example.Got = append(example.Got, canonical(got))
	}
	return example, nil
}

// canonical writes an event as an example would, so that it can be pasted into one.
func canonical(e event.Event) string {
	if e.Kind == event.Counted {
		return marshal(struct {
			Kind event.Kind `json:"kind"`
			*event.Usage
		}{e.Kind, e.Usage})
	}
	var changes []givenChange
	for _, c := range e.Changes {
		changes = append(changes, givenChange{Path: c.Path, From: c.From, Op: c.Op, Diff: withoutNames(c.Diff)})
	}
	return marshal(struct {
		Kind         event.Kind     `json:"kind"`
		Type         string         `json:"type"`
		Time         time.Time      `json:"time,omitzero"`
		Tool         string         `json:"tool,omitzero"`
		CallID       string         `json:"call_id,omitzero"`
		Input        jsontext.Value `json:"input,omitzero"`
		Failed       *bool          `json:"failed,omitzero"`
		Prose        bool           `json:"prose,omitzero"`
		Subagent     string         `json:"subagent,omitzero"`
		SubagentLink string         `json:"subagent_link,omitzero"`
		Changes      []givenChange  `json:"changes,omitzero"`
		Text         string         `json:"text"`
	}{
		e.Kind, e.Type, e.Time, e.Tool, e.CallID, e.Input, e.Failed, e.Prose,
		e.Subagent, e.SubagentLink, changes, e.Text,
	})
}

func marshal[T any](value T) string {
	line, _ := json.Marshal(value, jsontext.AllowInvalidUTF8(true)) // Every field is of a type that has a JSON form.
	return string(line)
}
