// Package piped reads the rows and references that are piped to a command.
//
// A REF takes a line. A row is a JSON object, laid out in any way, and an array stands for its elements.
// No error quotes the input, which if piped by mistake could be conversation.
package piped

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"ompkit/internal/resolve"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/jsonl"
)

// Entry is a reference, or else why what stands in its place is none.
type Entry struct {
	// Line is the one on which the entry begins.
	Line int
	Ref  resolve.Reference
	Err  error
}

// Reader reads entries, each as soon as it has arrived whole, and holds no more than one at a time.
type Reader struct {
	window  window
	decoder jsontext.Decoder
	// dropped is how much of the decoder's input has left the window.
	dropped int64
	// jsonEnd is the line on which the last JSON value ended.
	jsonEnd int
}

// NewReader returns a reader of UTF-8 text.
func NewReader(in io.Reader) *Reader { return &Reader{window: window{in: in, line: 1}} }

// Entries yields the entries in order. Once it has ended, Err says whether the input did.
func (r *Reader) Entries() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for goOn := true; goOn; {
			first, found := r.skipBlanks()
			switch {
			case !found:
				return
			case first == '{' || first == '[':
				goOn = r.readJSON(yield)
			default:
				goOn = r.readLine(yield)
			}
		}
	}
}

// Err returns what has kept the rest of the input from being read, or nil.
func (r *Reader) Err() error {
	w := &r.window
	switch {
	case errors.Is(w.err, errTooLong):
		return exit.Errorf(exit.Usage, "stdin:%d: longer than the limit of %d MiB", w.line, maxHeld>>20)
	case w.failed():
		return w.err
	}
	return nil
}

// skipBlanks drops white space, and returns the byte that follows it.
func (r *Reader) skipBlanks() (first byte, found bool) {
	w := &r.window
	for i := 0; w.has(i); {
		first = w.held[i]
		switch first {
		case ' ', '\t', '\r': // These are held until their line ends, so that an endless one meets the limit.
			i++
		case '\n':
			w.drop(i + 1)
			i = 0
		default:
			w.drop(i)
			return first, true
		}
	}
	return 0, false
}

// readLine reads a line that should hold a REF, and reports whether to go on.
func (r *Reader) readLine(yield func(Entry) bool) bool {
	w := &r.window
	end := w.lineEnd(0)
	if w.failed() {
		return false
	}
	entry := Entry{Line: w.line}
	text := strings.TrimSpace(string(w.held[:end]))
	w.drop(end)
	switch {
	case text == "":
		return true
	case entry.Line == r.jsonEnd:
		entry.Err = exit.Errorf(exit.Usage, "something that is no row follows the JSON on this line")
	default:
		entry.Ref, entry.Err = resolve.ParseLine(text)
	}
	return yield(entry)
}

// readJSON reads one row, or one array to its end, and reports whether to go on.
func (r *Reader) readJSON(yield func(Entry) bool) bool {
	w := &r.window
	start := w.line
	w.lent = 0
	r.dropped = 0
	// A repeated key or invalid UTF-8 is a fault of one row, and must not cost the array around it.
	r.decoder.Reset(w, jsonl.Lenient...)
	for {
		var value jsontext.Value
		var err error
		if kind := r.decoder.PeekKind(); kind == '[' || kind == ']' {
			_, err = r.decoder.ReadToken()
		} else {
			value, err = r.decoder.ReadValue()
		}
		if err != nil {
			return !w.failed() && yield(r.broken(start, err)) && r.skipBroken(start)
		}
		end := int(r.decoder.InputOffset() - r.dropped)
		if value != nil && !yield(entryOf(value, w.lineAt(end-len(value)))) {
			return false
		}
		w.drop(end)
		r.dropped += int64(end)
		if r.decoder.StackDepth() == 0 {
			r.jsonEnd = w.line
			return true
		}
	}
}

func entryOf(value jsontext.Value, line int) Entry {
	entry := Entry{Line: line}
	if kind := value.Kind(); kind == '{' || kind == '"' {
		entry.Ref, entry.Err = resolve.ParseLine(string(value))
	} else { // A number or null would pass for an ID.
		entry.Err = exit.Errorf(exit.Usage, "an element of an array that is not a row or a reference")
	}
	return entry
}

// broken returns the entry for JSON that began on a line and could not be read to its end.
func (r *Reader) broken(start int, err error) Entry {
	w := &r.window
	if r.decoder.StackDepth() == 0 {
		return Entry{Line: start, Err: exit.Errorf(exit.Usage, "not a whole JSON row")}
	}
	fault := 0
	if syntax, found := errors.AsType[*jsontext.SyntacticError](err); found {
		fault = min(max(int(syntax.ByteOffset-r.dropped), 0), len(w.held))
	}
	const message = "not a whole JSON array; it is read only up to the fault on line %d"
	return Entry{Line: start, Err: exit.Errorf(exit.Usage, message, w.lineAt(fault))}
}

// skipBroken drops the rest of such JSON, and reports whether to go on. That is the rest of its line, and
// if it is laid out as by jq, also the lines that are indented or close it, each of which would be one more error.
func (r *Reader) skipBroken(start int) bool {
	w := &r.window
	end := w.lineEnd(0)
	isSpread := w.line > start || len(bytes.TrimSpace(w.held[:end])) <= len("{")
	for isSpread && w.has(end) && strings.IndexByte(" \t\r\n}]", w.held[end]) >= 0 {
		end = w.lineEnd(end)
	}
	if w.failed() {
		return false
	}
	w.drop(end)
	return true
}
