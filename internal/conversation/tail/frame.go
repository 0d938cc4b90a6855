package tail

import (
	"bytes"

	"github.com/cespare/xxhash/v2"

	"ompkit/internal/sys/jsonl"
)

// frame is a line that is whole and not blank, or one part of a line that holds several things.
type frame struct {
	offset int64
	// line is how many lines the framer had passed before this one.
	line int
	// bytes is the record, and is empty if the line is too long.
	bytes   []byte
	tooLong bool

	// sharesLine says that the frame is a part. The first part has the hash of the whole line, and the others 0.
	sharesLine bool
	lineHash   uint64
}

// appendFrames appends the frames of the line that has a number and starts at an offset.
func appendFrames(frames []frame, offset int64, line []byte, number int) []frame {
	whole := frame{offset: offset, line: number, bytes: jsonl.Trim(line, offset)}
	parts := jsonl.Split(jsonl.Record{Offset: offset, Bytes: whole.bytes})
	if parts == nil {
		return append(frames, whole)
	}
	first := frame{offset: offset, line: number, bytes: parts[0].Bytes, sharesLine: true}
	first.lineHash = xxhash.Sum64(whole.bytes)
	frames = append(frames, first)
	trimmed := int64(bytes.Index(line, whole.bytes))
	for _, part := range parts[1:] {
		frames = append(frames, frame{offset: part.Offset + trimmed, line: number, bytes: part.Bytes, sharesLine: true})
	}
	return frames
}
