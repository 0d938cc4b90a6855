// Package wire is the public JSON of rows and events, on which scripts depend.
package wire

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"ompkit/internal/session"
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

// JSONRow writes a session's row. It goes by the table of fields because
// reflection took a third of a cached listing's time.
func JSONRow(w *bufio.Writer, row *session.Row) error {
	line := object(w.AvailableBuffer())
	for i := range session.Fields {
		field := &session.Fields[i]
		switch {
		case field.Text != nil:
			line = line.text(field.Key, field.Text(row))
		case field.Time != nil:
			line = line.time(field.Key, field.Time(row))
		default:
			line = line.literal(field.Key, answers[field.Answer(row)])
		}
	}
	return writeLine(w, append(line, '}'))
}

var answers = [...]string{session.Unknown: "null", session.Yes: "true", session.No: "false"}

// JSONEvent writes an event. Scripts depend on exactly these keys.
func JSONEvent(w *bufio.Writer, e *event.Event) error {
	line := object(w.AvailableBuffer()).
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
		line = line.text("tool", e.Tool).text("call_id", e.CallID).literal("input", cmp.Or(string(e.Input), "null")).literal("failed", failed)
	}
	return writeLine(w, append(line.text("cursor", e.Cursor), '}'))
}

// object is a JSON object that has not been closed yet.
type object []byte

func (o object) literal(key, value string) object {
	opening := `,"`
	if len(o) == 0 {
		opening = `{"`
	}
	return append(append(append(append(o, opening...), key...), `":`...), value...)
}

// text adds a string, or null for "", which stands for an unknown value.
func (o object) text(key, value string) object {
	if value == "" {
		return o.literal(key, "null")
	}
	return o.quoted(key, value)
}

func (o object) quoted(key, value string) object {
	quoted, _ := jsontext.AppendQuote(o.literal(key, ""), value) // the error only says that it mended bad UTF-8
	return quoted
}

// time always has three decimals, which keeps times in order as strings.
func (o object) time(key string, t time.Time) object {
	if t.IsZero() {
		return o.literal(key, "null")
	}
	o = t.UTC().AppendFormat(o.literal(key, `"`), time.RFC3339) // much faster than a layout with decimals
	ms := t.Nanosecond() / int(time.Millisecond)
	return append(o[:len(o)-len("Z")], '.', '0'+byte(ms/100), '0'+byte(ms/10%10), '0'+byte(ms%10), 'Z', '"')
}

// writeLine escapes the controls that JSON lets through, which are those from DEL up.
func writeLine(w *bufio.Writer, line []byte) error {
	const del = 0x7f
	if slices.ContainsFunc(line, func(b byte) bool { return b >= del }) {
		var escaped []byte
		for i := bytes.IndexFunc(line, printable.Acts); i >= 0; i = bytes.IndexFunc(line, printable.Acts) {
			r, size := utf8.DecodeRune(line[i:])
			escaped, line = fmt.Appendf(escaped, `%s\u%04x`, line[:i], r), line[i+size:]
		}
		line = append(escaped, line...)
	}
	_, err := w.Write(append(line, '\n'))
	return err
}
