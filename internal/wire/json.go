// Package wire is the public JSON of rows and events, on which scripts depend.
package wire

import (
	"bufio"
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"ompkit/internal/session/event"
	"ompkit/internal/sys/printable"
)

// JSON writes a value as one line of valid UTF-8 that cannot act on a terminal.
func JSON(w *bufio.Writer, value any) error {
	line, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	if err != nil {
		return err
	}
	return writeLine(w, line)
}

// JSONEvent writes an event. Scripts depend on exactly these keys.
func JSONEvent(w *bufio.Writer, e *event.Event) error {
	const otherKeys = 1 << 10
	buffer := w.AvailableBuffer()
	size := len(e.Text) + len(e.Input)
	if size > w.Size() { // To grow by steps would take several times a long event's size.
		buffer = make([]byte, 0, size+size/16+otherKeys)
	}
	line := object(buffer).
		text("provider", e.Agent).
		text("session", e.Session).
		text("kind", string(e.Kind)).
		text("type", e.Type).
		time("time", e.Time).
		quoted("text", e.Text)
	if e.Kind == event.Tool {
		failed := "null"
		if e.Failed != nil {
			failed = strconv.FormatBool(*e.Failed)
		}
		line = line.
			text("tool", e.Tool).
			text("call_id", e.CallID).
			json("input", e.Input).
			literal("failed", failed).
			changes("changes", e.Changes).
			text("subagent", e.Subagent)
	}
	line = line.text("cursor", e.Cursor)
	if e.Machine != "" {
		line = line.text("machine", e.Machine)
	}
	return writeLine(w, append(line, '}'))
}

// object is a JSON object that has not been closed yet.
type object []byte

// literal adds a value that is already JSON. The key must need no escaping.
func (o object) literal(key, value string) object {
	opening := `,"`
	if len(o) == 0 {
		opening = `{"`
	}
	o = append(o, opening...)
	o = append(o, key...)
	o = append(o, `":`...)
	return append(o, value...)
}

// json adds a value that is already JSON, or null for none.
func (o object) json(key string, value []byte) object {
	if len(value) == 0 {
		return o.literal(key, "null")
	}
	return append(o.literal(key, ""), value...)
}

// text adds a string, or null for "", which stands for an unknown value.
func (o object) text(key, value string) object {
	if value == "" {
		return o.literal(key, "null")
	}
	return o.quoted(key, value)
}

// quoted adds a string, even an empty one.
func (o object) quoted(key, value string) object {
	o = o.literal(key, "")
	o, _ = jsontext.AppendQuote(o, value) // The error only says that bad UTF-8 was mended.
	return o
}

// changes adds a list of changes, or null for none.
func (o object) changes(key string, changes []event.Change) object {
	if len(changes) == 0 {
		return o.literal(key, "null")
	}
	items := make([]string, len(changes))
	for i, c := range changes {
		item := object(nil).text("path", c.Path).text("op", string(c.Op)).text("diff", c.Diff).text("from", c.From)
		items[i] = string(item) + "}"
	}
	return o.literal(key, "["+strings.Join(items, ",")+"]")
}

// time adds a time, or null for the zero one. It always writes three decimals, which keeps times in order as strings.
func (o object) time(key string, t time.Time) object {
	if t.IsZero() {
		return o.literal(key, "null")
	}
	o = o.literal(key, `"`)
	// The decimals are added by hand, because RFC3339 is formatted much faster than a layout that has them.
	o = t.UTC().AppendFormat(o, time.RFC3339)
	o = o[:len(o)-len("Z")]
	ms := t.Nanosecond() / int(time.Millisecond)
	return append(o, '.', '0'+byte(ms/100), '0'+byte(ms/10%10), '0'+byte(ms%10), 'Z', '"')
}

func writeLine(w *bufio.Writer, line []byte) error {
	_, err := w.Write(finish(line))
	return err
}

// finish ends a line of JSON, and escapes the controls that JSON lets through, which are those from DEL up.
func finish(line []byte) []byte {
	const del = 0x7f
	if slices.ContainsFunc(line, func(b byte) bool { return b >= del }) {
		line = escapeControls(line)
	}
	return append(line, '\n')
}

// escapeControls returns a copy of the line with an escape for each character that could act on a terminal.
func escapeControls(line []byte) []byte {
	var escaped []byte
	for {
		i := bytes.IndexFunc(line, printable.Acts)
		if i < 0 {
			return append(escaped, line...)
		}
		r, size := utf8.DecodeRune(line[i:])
		escaped = fmt.Appendf(escaped, `%s\u%04x`, line[:i], r)
		line = line[i+size:]
	}
}
