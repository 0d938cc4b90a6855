// Package jsonl reads the records at either end of a JSON Lines file without
// touching the rest, so that a large file costs no more than a small one.
package jsonl

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxRecord is the length of the longest record that is read.
const MaxRecord = 64 << 20

const (
	blockSize   = 16 << 10
	blocksKept  = 16
	largeRecord = 1 << 20
)

var byteOrderMark = []byte("\xef\xbb\xbf")

// large is the one buffer for records over largeRecord. Readers take turns
// with it, so that memory does not grow with the number of cores.
var large struct {
	sync.Mutex
	buffer []byte
}

// Record is a line that is not blank. Its bytes are valid only until the next record is read.
type Record struct {
	Offset int64
	Bytes  []byte
}

// Reader reads one file at a time, and keeps its buffers for the next.
type Reader struct {
	source io.ReaderAt
	size   int64
	err    error

	blocks [blocksKept]block
	// searched is the buffer in which a text is looked for.
	searched []byte

	// A header is asked for several fields in a row, so the next two fields remember the work done on it.

	// joined is the last line that spanned blocks.
	joined block
	// valid holds the records that were last found valid.
	valid []span
}

type span struct{ start, end int64 }

type block struct {
	offset int64
	bytes  []byte
}

func (b *block) startsAt(offset int64) bool { return b.offset == offset && len(b.bytes) > 0 }

// Reset points the reader at size bytes of source.
func (r *Reader) Reset(source io.ReaderAt, size int64) {
	r.source = source
	r.size = size
	r.err = nil
	r.valid = r.valid[:0]
	r.joined.bytes = r.joined.bytes[:0]
	for i := range r.blocks {
		r.blocks[i].bytes = r.blocks[i].bytes[:0]
	}
}

// Size returns the length of the file.
func (r *Reader) Size() int64 { return r.size }

// Err returns the first read error. The iterators simply end when there is one.
func (r *Reader) Err() error { return r.err }

// Forward yields the records that start within the first window bytes, in order.
// It ends at one that is longer than MaxRecord.
func (r *Reader) Forward(window int64) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		for start := int64(0); start < min(window, r.size); {
			end, ok := r.lineEnd(start)
			if !ok || !r.visit(start, end, yield) {
				return
			}
			start = end + 1
		}
	}
}

// Backward yields the records that start within the last window bytes, last first.
//
// A window of MaxRecord or more is for something that has to be found. A line that
// is longer than MaxRecord is then passed over, and does not use the window up.
func (r *Reader) Backward(window int64) iter.Seq[Record] {
	const maxPassedOver = 1 << 30
	return func(yield func(Record) bool) {
		floor := r.size - min(window, MaxRecord)
		for end := r.size; end > 0; {
			start, inWindow := r.lineStart(end, floor)
			switch {
			case inWindow:
				if !r.visit(start, end, yield) {
					return
				}
			case window >= MaxRecord:
				var found bool
				start, found = r.lineStart(end, r.size-maxPassedOver)
				if !found || end-start <= MaxRecord {
					return
				}
				floor -= end - start
			default:
				return
			}
			end = start - 1
		}
	}
}

// Valid reports whether a record is whole. A torn record can have the next one
// glued on, and a value read from it could then be part of a message.
func (r *Reader) Valid(record Record) bool {
	if slices.Contains(r.valid, span{record.Offset, record.end()}) {
		return true
	}
	if !Valid(record.Bytes) {
		return false
	}
	const remembered = 4
	if len(r.valid) == remembered {
		r.valid = slices.Delete(r.valid, 0, 1)
	}
	r.valid = append(r.valid, span{record.Offset, record.end()})
	return true
}

// Lenient has a decoder accept a repeated key and invalid UTF-8, as the agents do.
var Lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// Valid reports whether data is one JSON value, as leniently as the agents read it.
func Valid(data []byte) bool { return jsontext.Value(data).IsValid(Lenient...) }

// Tokens returns a lenient decoder of some bytes, which it does not copy.
func Tokens(data []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(data), Lenient...)
}

// lineEnd returns where the line that begins at start ends. It fails if the line is too long or cannot be read.
func (r *Reader) lineEnd(start int64) (end int64, ok bool) {
	if r.joined.startsAt(start) {
		return start + int64(len(r.joined.bytes)), true
	}
	for end = start; end < r.size && end-start <= MaxRecord; {
		b := r.blockAt(end)
		if r.err != nil {
			return 0, false
		}
		rest := b.bytes[end-b.offset:]
		if i := bytes.IndexByte(rest, '\n'); i >= 0 {
			end += int64(i)
			break
		}
		end += int64(len(rest))
	}
	return end, end-start <= MaxRecord
}

// lineStart returns where the line that ends at end begins. It fails if that is before floor, or on a read error.
func (r *Reader) lineStart(end, floor int64) (start int64, ok bool) {
	for start = end; start > 0 && start >= floor; {
		b := r.blockAt(start - 1)
		if r.err != nil {
			return 0, false
		}
		if i := lastNewline(b.bytes[:start-b.offset]); i >= 0 {
			start = b.offset + int64(i) + 1
			break
		}
		start = b.offset
	}
	return start, start >= floor
}

// lastNewline returns the index of the last newline, or -1. bytes.LastIndexByte is not
// vectorised, so bytes.IndexByte, which is, first finds the stretch that has one.
func lastNewline(data []byte) int {
	const stride = 128
	for end := len(data); end > 0; end -= stride {
		if bytes.IndexByte(data[max(0, end-stride):end], '\n') >= 0 {
			return bytes.LastIndexByte(data[:end], '\n')
		}
	}
	return -1
}

// visit yields the line at [start, end) unless it is blank, and reports whether to go on.
func (r *Reader) visit(start, end int64, yield func(Record) bool) bool {
	var line []byte
	switch {
	case start == end:
		return true
	case end-start > largeRecord:
		large.Lock()
		defer large.Unlock()
		line = r.join(&large.buffer, start, end)
	case start/blockSize != (end-1)/blockSize:
		if !r.joined.startsAt(start) {
			r.joined.offset = start
			r.join(&r.joined.bytes, start, end)
		}
		line = r.joined.bytes
	default:
		if b := r.blockAt(start); r.err == nil {
			line = b.bytes[start-b.offset : end-b.offset]
		}
	}
	if r.err != nil {
		return false
	}
	line = Trim(line, start)
	if len(line) == 0 {
		return true
	}
	return yield(Record{Offset: start, Bytes: line})
}

// Trim returns the record in the line at an offset, which is empty if the line is blank.
func Trim(line []byte, offset int64) []byte {
	if offset == 0 {
		line = bytes.TrimPrefix(line, byteOrderMark)
	}
	return bytes.TrimSpace(line)
}

// join copies the bytes at [start, end) from their blocks into a buffer, and returns them.
func (r *Reader) join(buffer *[]byte, start, end int64) []byte {
	*buffer = slices.Grow((*buffer)[:0], int(end-start))
	for start < end {
		b := r.blockAt(start)
		if r.err != nil {
			return nil
		}
		part := b.bytes[start-b.offset : min(end-b.offset, int64(len(b.bytes)))]
		*buffer = append(*buffer, part...)
		start += int64(len(part))
	}
	return *buffer
}

// blockAt returns the block that holds an offset, reading it unless it has been kept. A failure sets r.err.
func (r *Reader) blockAt(offset int64) *block {
	b := &r.blocks[offset/blockSize%blocksKept]
	offset -= offset % blockSize
	if b.startsAt(offset) {
		return b
	}
	b.offset = offset
	b.bytes = slices.Grow(b.bytes[:0], blockSize)[:min(blockSize, r.size-offset)]
	if n, err := r.source.ReadAt(b.bytes, offset); n < len(b.bytes) {
		if errors.Is(err, io.EOF) {
			err = errors.New("the file shrank while it was being read")
		}
		r.err = err
	}
	return b
}
