package jq

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/itchyny/gojq"

	"ompkit/internal/session/event"
	"ompkit/internal/sys/jsonl"
)

// typesByKind holds the types that a program may give with each kind. A status is absent, as its type is free.
var typesByKind = map[event.Kind][]string{
	event.User:      {event.Message},
	event.Assistant: {event.Message, event.Thinking},
	event.Tool:      {event.Call, event.Result},
	event.Error:     {event.Message},
}

// toEvent checks and converts an output of the program. Its errors quote no value, since any could be conversation.
// A relative path in a change is taken to start from dir.
func toEvent(output any, dir string) (event.Event, error) {
	fields, ok := output.(map[string]any)
	if !ok {
		return event.Event{}, fmt.Errorf("it is of type %s, not an object", gojq.TypeOf(output))
	}
	if fields["kind"] == string(event.Counted) {
		return toUsage(fields)
	}
	var e event.Event
	for key, value := range fields {
		switch key {
		case "kind":
			ok = assign((*string)(&e.Kind), value)
		case "type":
			ok = assign(&e.Type, value)
		case "time":
			e.Time, ok = toTime(value)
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
				e.Input, _ = gojq.Marshal(value) // Marshal cannot fail on a value that came from jq.
			}
		case "prose":
			ok = assign(&e.Prose, value)
		case "subagent":
			ok = assign(&e.Subagent, value)
		case "subagent_link":
			ok = assign(&e.SubagentLink, value)
		case "changes":
			changes, err := toChanges(value, dir)
			if err != nil {
				return e, err
			}
			e.Changes = changes
		default:
			return e, errors.New("it has a key other than kind, type, time, text, " + toolKeys)
		}
		if !ok {
			return e, fmt.Errorf("its %s is of type %s", key, gojq.TypeOf(value))
		}
	}
	// The strings point into the chunk that the record was read in. Without copies, they would keep it all in memory.
	e.Text = strings.Clone(e.Text)
	e.Tool = strings.Clone(e.Tool)
	e.CallID = strings.Clone(e.CallID)
	e.Type = strings.Clone(e.Type)
	e.Subagent = strings.Clone(e.Subagent)
	e.SubagentLink = strings.Clone(e.SubagentLink)
	if e.Type == event.Call && fields["text"] == nil {
		e.Text = summarise(e.Input)
		e.TextIsInput = true
	}
	return e, checkShape(&e)
}

// assign stores a value in a field, and reports whether the value is null or of the field's type.
func assign[T any](field *T, value any) bool {
	typed, ok := value.(T)
	*field = typed
	return ok || value == nil
}

// toTime reads RFC 3339 or Unix milliseconds, and reports whether the value is null or of either type.
func toTime(value any) (time.Time, bool) {
	switch typed := value.(type) {
	case string:
		return parseTime(typed), true
	case float64:
		return jsonl.Millis(int64(typed)), true
	case int:
		return jsonl.Millis(int64(typed)), true
	case json.Number:
		millis, _ := typed.Int64() // A number that is out of range is no time, as a text that cannot be read is none.
		return jsonl.Millis(millis), true
	}
	return time.Time{}, value == nil
}

// parseTime returns the zero time for text that it cannot read. That is
// the record's fault and not the adapter's, and the rest of the event is still good.
func parseTime(text string) time.Time {
	if text == "" {
		return time.Time{}
	}
	parsed, _ := time.Parse(time.RFC3339, text)
	return parsed.UTC()
}

// checkShape returns an error if an event's type or fields do not go with its kind.
func checkShape(e *event.Event) error {
	allowed, fixed := typesByKind[e.Kind]
	switch {
	case !fixed && e.Kind != event.Status:
		return errors.New("its kind is not user, assistant, tool, status or error")
	case fixed && !slices.Contains(allowed, e.Type):
		return fmt.Errorf("its kind is %s, so its type must be %s", e.Kind, strings.Join(allowed, " or "))
	case !fixed && !isStatusName(e.Type):
		return errors.New("a status's type must be a name of its own, such as model_change")
	case e.Kind != event.Tool && hasToolKey(e):
		return errors.New("only a tool's event has " + toolKeys)
	}
	return nil
}

const toolKeys = "tool, call_id, input, failed, prose, changes, subagent and subagent_link"

func hasToolKey(e *event.Event) bool {
	hasText := cmp.Or(e.Tool, e.CallID, e.Subagent, e.SubagentLink) != ""
	return hasText || e.Input != nil || e.Failed != nil || e.Prose || e.Changes != nil
}

// isStatusName reports whether a status may have name for its type.
func isStatusName(name string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."
	taken := []string{"", event.Message, event.Thinking, event.Call, event.Result, event.Damaged}
	return strings.Trim(name, letters) == "" && !slices.Contains(taken, name)
}
