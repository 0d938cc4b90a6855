package wire

import (
	"bufio"
	"runtime"
	"slices"
	"sync"

	"ompkit/internal/session"
)

// JSONRow writes a session's row.
func JSONRow(w *bufio.Writer, row *session.Row) error {
	return writeLine(w, encodeRow(w.AvailableBuffer(), row))
}

// JSONRows writes rows in order. It uses several cores, since on one this takes a quarter of a listing's time.
func JSONRows(w *bufio.Writer, rows []session.Row) error {
	const (
		rowsPerShare = 256
		maxEncoders  = 4
	)
	buffers := make([][]byte, min(runtime.GOMAXPROCS(0), maxEncoders))
	for round := range slices.Chunk(rows, rowsPerShare*len(buffers)) {
		shares := slices.Collect(slices.Chunk(round, rowsPerShare))
		var encoders sync.WaitGroup
		for i, share := range shares {
			encoders.Go(func() { buffers[i] = appendRows(buffers[i][:0], share) })
		}
		encoders.Wait()
		for _, lines := range buffers[:len(shares)] {
			if _, err := w.Write(lines); err != nil {
				return err
			}
		}
	}
	return nil
}

func appendRows(lines []byte, rows []session.Row) []byte {
	const usualRow = 640
	lines = slices.Grow(lines, len(rows)*usualRow)
	var line []byte
	for i := range rows {
		line = finish(encodeRow(line[:0], &rows[i]))
		lines = append(lines, line...)
	}
	return lines
}

// encodeRow fills an empty buffer with a row.
func encodeRow(buffer []byte, row *session.Row) []byte { return append(rowObject(buffer, row), '}') }

// rowObject leaves the row open for more keys. It goes by the table of
// fields because reflection took a third of a cached listing's time.
func rowObject(buffer []byte, row *session.Row) object {
	line := object(buffer)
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
	return line
}

var answers = [...]string{session.Unknown: "null", session.Yes: "true", session.No: "false"}
