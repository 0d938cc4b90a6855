package jq

import (
	"errors"
	"maps"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/itchyny/gojq"

	"ompkit/internal/session/event"
)

var errBadUsage = errors.New("its kind is usage, and it has an unknown key or a value of the wrong type")

// toUsage checks and converts an output that has figures instead of an event.
func toUsage(fields map[string]any) (event.Event, error) {
	figures := maps.Clone(fields)
	delete(figures, "kind")
	var usage event.Usage
	if decodeInto(&usage, figures) != nil {
		return event.Event{}, errBadUsage
	}
	return event.Event{Kind: event.Counted, Usage: &usage}, nil
}

// decodeInto fills a Go value from one of jq's, and refuses a key that it has no field for.
func decodeInto(target, value any) error {
	text, _ := gojq.Marshal(value) // Marshal cannot fail on a value that came from jq.
	return json.Unmarshal(text, target, json.RejectUnknownMembers(true), jsontext.AllowInvalidUTF8(true))
}
