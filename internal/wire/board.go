package wire

import (
	"bufio"
	"strconv"

	"ompkit/internal/board"
	"ompkit/internal/session/status"
)

// JSONEntry writes an open session: its row, and what it is doing. Scripts depend on exactly these keys.
func JSONEntry(w *bufio.Writer, e *board.Entry) error {
	pid := "null"
	if e.Process.PID != 0 {
		pid = strconv.Itoa(e.Process.PID)
	}
	var pane string
	if e.Pane != nil {
		pane = e.Pane.ID
	}
	line := rowObject(w.AvailableBuffer(), &e.Row).
		text("state", string(e.State)).
		text("reason", e.Reason).
		time("since", e.Since).
		literal("pid", pid).
		text("pane", pane)
	return writeLine(w, append(line, '}'))
}

// JSONCounts writes how many sessions are in each state, with those that need the user first.
func JSONCounts(w *bufio.Writer, counts map[status.State]int) error {
	line := object(w.AvailableBuffer())
	for _, state := range status.OfOpen {
		line = line.literal(string(state), strconv.Itoa(counts[state]))
	}
	return writeLine(w, append(line, '}'))
}
