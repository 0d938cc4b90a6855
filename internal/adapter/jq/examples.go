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
		number := i + 1
		text, isEvent := strings.CutPrefix(strings.TrimSpace(line), "=>")
		if text == "" && !isEvent {
			continue
		}
		record, err := Decode([]byte(strings.TrimSpace(text)))
		if err != nil {
			return nil, p.errorAt(number, "the example %v", err).
				Hint("write a record on one line, then each of its events on a line after =>")
		}
		if !isEvent {
			example, err := p.runExample(ctx, record, number)
			if err != nil {
				return nil, err
			}
			examples = append(examples, example)
			continue
		}

		if len(examples) == 0 {
			return nil, p.errorAt(number, "an event comes before any record")
		}
		want, err := toEvent(record.value)
		if err != nil {
			return nil, p.errorAt(number, "the event is invalid: %v", err)
		}
		last := &examples[len(examples)-1]
		last.Want = append(last.Want, canonical(want))
	}
	if len(examples) == 0 {
		return nil, p.errorAt(1, "there is no example block, so nothing was checked")
	}
	return examples, nil
}

// runExample returns the example for the record on a line, with the events that it gives.
// Its error may quote values, since an example is not conversation.
func (p *Program) runExample(ctx context.Context, record Record, line int) (Example, error) {
	events, err := p.run(ctx, []Record{record})
	if err != nil {
		failure := p.errorAt(p.spec.Program.LastBlock, "jq: %v", err).Hint("on the example at line %d", line)
		if invalid, ok := errors.AsType[invalidEventError](err); ok {
			output, _ := gojq.Marshal(invalid.output)
			failure = failure.Hint("it gave %.500s", output)
		}
		return Example{}, failure
	}
	example := Example{Line: line}
	for _, got := range events[0] {
		example.Got = append(example.Got, canonical(got))
	}
	return example, nil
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
