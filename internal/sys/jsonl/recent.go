package jsonl

import (
	"bytes"
	"iter"
	"slices"

	"ompkit/internal/sys/needle"
)

// Reach is how far before a record the Recent lines may start.
const Reach = 4 << 20

// Recent is the lines of a file that lead up to the place where it is being read. It is never changed,
// so a copy can be used on another goroutine while the reading goes on.
type Recent struct {
	// chunks are runs of whole lines, in order.
	chunks []Record
	// older returns the lines ahead of the place where the reading began. It is nil once they are out of reach.
	older func() Record
}

// RecentFrom returns the Recent of a reading that begins in the middle of a file. It calls older only if it must.
func RecentFrom(older func() Record) Recent { return Recent{older: older} }

// With returns the Recent that also has the next lines, and lacks some that are out of their reach.
func (r Recent) With(lines Record) Recent {
	// Dropping makes a copy, so it waits until that is worth the while.
	const slack = Reach / 8
	r.chunks = append(r.chunks, lines)
	if lines.Offset-r.chunks[0].end() > Reach+slack {
		inReach := slices.IndexFunc(r.chunks, func(chunk Record) bool { return chunk.end() > lines.Offset-Reach })
		r.chunks = slices.Clone(r.chunks[inReach:])
		r.older = nil
	}
	return r
}

func (r Record) end() int64 { return r.Offset + int64(len(r.Bytes)) }

// Containing yields the records that have some text, end by an offset and start within Reach of it, last first.
func (r Recent) Containing(text []byte, before int64) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		sought := needle.New(text)
		for chunk := range r.backward() {
			if chunk.Offset >= before {
				continue
			}
			chunk.Bytes = chunk.Bytes[:min(before, chunk.end())-chunk.Offset]
			for piece := range chunk.piecesFromEnd() {
				for _, record := range slices.Backward(recordsWith(piece, sought)) {
					if record.Offset < before-Reach || !yield(record) {
						return
					}
				}
				if piece.Offset <= before-Reach {
					return
				}
			}
		}
	}
}

func (r Recent) backward() iter.Seq[Record] {
	return func(yield func(Record) bool) {
		for _, chunk := range slices.Backward(r.chunks) {
			if !yield(chunk) {
				return
			}
		}
		if r.older != nil {
			yield(r.older())
		}
	}
}

// piecesFromEnd yields some lines in ever longer runs, last first.
// A text can be searched for quickly only forward, and what is looked for is mostly near.
func (r Record) piecesFromEnd() iter.Seq[Record] {
	return func(yield func(Record) bool) {
		rest := r.Bytes
		for length := 256; len(rest) > 0; length *= 2 {
			start := lastNewline(rest[:max(len(rest)-length, 0)]) + 1
			if !yield(Record{Offset: r.Offset + int64(start), Bytes: rest[start:]}) {
				return
			}
			rest = rest[:start]
		}
	}
}

// recordsWith returns in order the records in some lines that have a text.
func recordsWith(lines Record, sought needle.Needle) (found []Record) {
	for start := 0; start < len(lines.Bytes); {
		rest := lines.Bytes[start:]
		at := sought.Index(rest)
		if at < 0 {
			break
		}
		lineStart := lastNewline(rest[:at]) + 1
		line, _, _ := bytes.Cut(rest[lineStart:], []byte("\n"))
		offset := lines.Offset + int64(start+lineStart)
		for _, record := range Records(Record{Offset: offset, Bytes: Trim(line, offset)}) {
			if sought.In(record.Bytes) {
				found = append(found, record)
			}
		}
		start += lineStart + len(line) + 1
	}
	return found
}
