package jsonl

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"

	"ompkit/internal/sys/files"
	"ompkit/internal/sys/needle"
)

const searchSize = 128 << 10

// Containing yields in order the lines in which a text starts between two offsets. It does not cut
// the other lines apart, and so is much faster than Forward. A line over MaxRecord is passed over.
func (r *Reader) Containing(text []byte, from, to int64) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		sought := needle.New(text)
		for from < to {
			hit, found := r.find(sought, from, to)
			if !found {
				return
			}
			start, startFound := r.lineStart(hit, hit-MaxRecord)
			end, endFound := r.lineEnd(hit)
			if r.err != nil {
				return
			}
			if startFound && endFound && end-start <= MaxRecord && !r.visit(start, end, yield) {
				return
			}
			from = end + 1
		}
	}
}

// find returns the first offset between two others at which a text starts.
func (r *Reader) find(sought needle.Needle, from, to int64) (offset int64, found bool) {
	overlap := int64(sought.Len()) - 1
	// The next hit is often near, so the reads begin small.
	for size := int64(blockSize); from < to; size = min(2*size, searchSize) {
		length := min(from+size+overlap, to+overlap, r.size) - from
		r.searched = slices.Grow(r.searched[:0], int(length))[:length]
		n, err := r.source.ReadAt(r.searched, from)
		if err != nil && !errors.Is(err, io.EOF) {
			r.err = err
			return 0, false
		}
		i := sought.Index(r.searched[:n])
		if i >= 0 {
			return from + int64(i), true
		}
		from += size
	}
	return 0, false
}

// LastLine returns the offset at which the last line starts, which is the size of a file that ends in a newline.
func (r *Reader) LastLine() int64 {
	start, _ := r.lineStart(r.size, r.size-MaxRecord)
	return start
}

// Before returns up to a block of the bytes that end at an offset. They are valid until the next read.
func (r *Reader) Before(offset int64, length int64) []byte {
	return r.join(&r.searched, max(offset-min(length, blockSize), 0), offset)
}

// LastWith returns a copy of a file's last whole record that has a text and that accept takes, or nil.
// It looks as far back as MaxRecord. The caller has made sure that the file may be opened.
func LastWith(path, text string, accept func(record []byte) bool) []byte {
	file, info, err := files.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	var records Reader
	records.Reset(file, info.Size())
	for record := range records.Backward(MaxRecord) {
		if bytes.Contains(record.Bytes, []byte(text)) && accept(record.Bytes) && records.Valid(record) {
			return bytes.Clone(record.Bytes)
		}
	}
	return nil
}
