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
)

// Example is a record in an adapter's document, with the events that it should
// give and those that it gives. Each event is a line in one canonical form.
type Example struct {
	Line      int
	Want, Got []string
}

// Passes reports whether the record gives what it should.
func (e Example) Passes() bool { return slices.Equal(e.Want, e.Got) }

// Examples runs the document's examples. It is an error if there are none, or the program fails on one.
func (p *Program) Examples(ctx context.Context) ([]Example, error) {
	var examples []Example
	for i, line := range strings.Split(p.spec.Examples.Text, "\n") {
		line, expected := strings.CutPrefix(strings.TrimSpace(line), "=>")
		if line == "" && !expected {
			continue
		}
		record, err := Decode([]byte(strings.TrimSpace(line)))
		switch {
		case err != nil:
			return nil, p.errorAt(i+1, "the example %v", err).Hint("write a record on one line, then each of its events on a line after =>")
		case expected && len(examples) == 0:
			return nil, p.errorAt(i+1, "an event comes before any record")
		case expected:
			want, err := toEvent(record.value)
			if err != nil {
				return nil, p.errorAt(i+1, "the event is invalid: %v", err)
			}
			last := &examples[len(examples)-1]
			last.Want = append(last.Want, canonical(want))
			continue
		}

		events, err := p.run(ctx, []Record{record})
		if err != nil {
			failure := p.errorAt(p.spec.Program.LastBlock, "jq: %v", err).Hint("on the example at line %d", i+1)
			if bad, ok := errors.AsType[invalid](err); ok {
				output, _ := gojq.Marshal(bad.output)
				failure = failure.Hint("it gave %.500s", output)
			}
			return nil, failure
		}
		example := Example{Line: i + 1}
		for _, got := range events[0] {
			example.Got = append(example.Got, canonical(got))
		}
		examples = append(examples, example)
	}
	if len(examples) == 0 {
		return nil, p.errorAt(1, "there is no example block, so nothing was checked")
	}
	return examples, nil
}

// canonical writes an event as an example would, so that it can be pasted into one.
func canonical(e event.Event) string {
	line, _ := json.Marshal(struct {
		Kind   event.Kind     `json:"kind"`
		Type   string         `json:"type"`
		Time   time.Time      `json:"time,omitzero"`
		Tool   string         `json:"tool,omitzero"`
		CallID string         `json:"call_id,omitzero"`
		Input  jsontext.Value `json:"input,omitzero"`
		Failed *bool          `json:"failed,omitzero"`
		Text   string         `json:"text"`
	}{e.Kind, e.Type, e.Time, e.Tool, e.CallID, e.Input, e.Failed, e.Text}, jsontext.AllowInvalidUTF8(true))
	return string(line)
}
