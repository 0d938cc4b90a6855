package piped

import (
	"bytes"
	"errors"
	"io"
	"slices"
)

// maxHeld is the most that one line or one row may take.
const maxHeld = 1 << 20

var errTooLong = errors.New("too long")

// window holds the input from the start of what is being read. A JSON decoder reads ahead, and may fail far
// from where it began, so what it is given is kept until drop says that it has been dealt with.
type window struct {
	in   io.Reader
	held []byte
	// line is the number of the line on which held begins.
	line int
	// lent is how much of held the decoder has been given.
	lent int
	// err is why no more can be read, which at the end of the input is io.EOF.
	err error
}

// Read gives a decoder the bytes that follow those it has had.
func (w *window) Read(buffer []byte) (int, error) {
	if !w.has(w.lent) {
		return 0, w.err
	}
	n := copy(buffer, w.held[w.lent:])
	w.lent += n
	return n, nil
}

// has reports whether there is a byte at an index of held, and waits for the input only if that takes more.
func (w *window) has(index int) bool {
	const leastRoom, growth = 4 << 10, 64 << 10
	for index >= len(w.held) && w.err == nil {
		if len(w.held) >= maxHeld {
			w.err = errTooLong
			break
		}
		if cap(w.held)-len(w.held) < leastRoom {
			w.held = slices.Grow(w.held, growth)
		}
		var n int
		n, w.err = w.in.Read(w.held[len(w.held):min(cap(w.held), maxHeld)])
		w.held = w.held[:len(w.held)+n]
	}
	return index < len(w.held)
}

// failed reports whether the input has stopped before its end.
func (w *window) failed() bool { return w.err != nil && !errors.Is(w.err, io.EOF) }

// lineEnd returns the index that follows the line in which another lies.
func (w *window) lineEnd(index int) int {
	for w.has(index) {
		if found := bytes.IndexByte(w.held[index:], '\n'); found >= 0 {
			return index + found + 1
		}
		index = len(w.held)
	}
	return index
}

// lineAt returns the number of the line in which an index of held lies.
func (w *window) lineAt(index int) int { return w.line + bytes.Count(w.held[:index], []byte("\n")) }

// drop lets go of the first n bytes.
func (w *window) drop(n int) {
	w.line = w.lineAt(n)
	w.held = w.held[n:]
	w.lent = max(w.lent-n, 0)
}
