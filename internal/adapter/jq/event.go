package jq

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/itchyny/gojq"

	"ompkit/internal/session/event"
)

// types are those that a program may give with each kind but status.
var types = map[event.Kind][]string{
	event.User:      {event.Message},
	event.Assistant: {event.Message, event.Thinking},
	event.Tool:      {event.Call, event.Result},
	event.Error:     {event.Message},
}

// toEvent checks an output of the program. Its errors quote no value, since any could be conversation.
func toEvent(output any) (event.Event, error) {
	fields, ok := output.(map[string]any)
	if !ok {
		return event.Event{}, fmt.Errorf("it is of type %s, not an object", gojq.TypeOf(output))
	}
	var e event.Event
	var when string
	for key, value := range fields {
		switch key {
		case "kind":
			ok = assign((*string)(&e.Kind), value)
		case "type":
			ok = assign(&e.Type, value)
		case "time":
			ok = assign(&when, value)
		case "text":
			ok = assign(&e.Text, value)
		case "tool":
			ok = assign(&e.Tool, value)
		case "call_id":
			ok = assign(&e.CallID, value)
		case "failed":
			if value != nil {
				e.Failed = new(bool)
				ok = assign(e.Failed, value)
			}
		case "input":
			if value != nil {
				e.Input, _ = gojq.Marshal(value) // it fails on no value of jq's
			}
		default:
			return e, errors.New("it has a key other than kind, type, time, text, tool, call_id, input and failed")
		}
		if !ok {
			return e, fmt.Errorf("its %s is of type %s", key, gojq.TypeOf(value))
		}
	}
	// Until they are copied, these keep all of the record's neighbours in memory.
	e.Text, e.Tool, e.CallID, e.Type = strings.Clone(e.Text), strings.Clone(e.Tool), strings.Clone(e.CallID), strings.Clone(e.Type)
	e.Time = parseTime(when)
	return e, checkShape(&e)
}

// assign reports whether a value is null, or of the field's type.
func assign[T any](field *T, value any) bool {
	typed, ok := value.(T)
	*field = typed
	return ok || value == nil
}

// parseTime leaves a time that it cannot read unknown: that is the record's fault, and costs nothing else.
func parseTime(text string) time.Time {
	if text == "" {
		return time.Time{}
	}
	parsed, _ := time.Parse(time.RFC3339, text)
	return parsed.UTC()
}

func checkShape(e *event.Event) error {
	allowed, fixed := types[e.Kind]
	switch {
	case !fixed && e.Kind != event.Status:
		return errors.New("its kind is not user, assistant, tool, status or error")
	case fixed && !slices.Contains(allowed, e.Type):
		return fmt.Errorf("its kind is %s, so its type must be %s", e.Kind, strings.Join(allowed, " or "))
	case !fixed && !namesStatus(e.Type):
		return errors.New("a status's type must be a name of its own, such as model_change")
	case e.Kind != event.Tool && (e.Tool != "" || e.CallID != "" || e.Input != nil || e.Failed != nil):
		return errors.New("only a tool's event has tool, call_id, input or failed")
	}
	return nil
}

func namesStatus(name string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."
	taken := []string{"", event.Message, event.Thinking, event.Call, event.Result, event.Damaged, event.Rewound}
	return strings.Trim(name, letters) == "" && !slices.Contains(taken, name)
}
