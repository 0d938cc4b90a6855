package tail

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"ompkit/internal/sys/jsonl"
)

const (
	chunkSize = 128 << 10
	seamSize  = 4 << 10
)

var (
	errTruncated   = errors.New("it was truncated")
	errOverwritten = errors.New("it was overwritten")
)

// frame is a line that is whole and not blank.
type frame struct {
	offset int64
	// line is how many lines the framer had passed before this one.
	line int
	// bytes is the record, and is empty if the line is too long.
	bytes   []byte
	tooLong bool
}

// framer cuts a file that may still be growing into frames. It finds the end of
// a line before it reads the line, so an endless one costs no memory.
type framer struct {
	// ahead is read to find the ends of lines, and content to get the lines. There are two readers
	// so that each only moves forward, which is all that a compressed file does well.
	ahead, content io.ReaderAt
	scratch        []byte
	maxRecord      int64

	// offset is that of the first byte that is in no frame yet.
	offset int64
	// scanned is how far the search for a newline has come. No line ends between offset and here.
	scanned int64
	// lines is how many lines the framer has passed.
	lines int

	// seam is the end of the last record. It is read again together with the bytes after it, which shows
	// that they still follow that record. It reaches no further back, since an earlier record may be
	// a title that the agent changes in place.
	seam       []byte
	checksSeam bool
}

func newFramer(f *file, offset int64) *framer {
	return &framer{
		ahead:      f.content(),
		content:    f.content(),
		maxRecord:  jsonl.MaxRecord,
		offset:     offset,
		scanned:    offset,
		checksSeam: !f.compressed(),
	}
}

// next returns the next few frames that end by limit, or none if no more do.
func (f *framer) next(limit int64) (frames []frame, err error) {
	for len(frames) == 0 {
		first, last, err := f.scan(limit)
		if err != nil || first < 0 {
			return nil, err
		}
		if first-f.offset > f.maxRecord {
			tooLong := frame{offset: f.offset, line: f.lines, tooLong: true}
			f.skipTo(first + 1)
			f.lines++
			f.seam = nil
			return []frame{tooLong}, nil
		}
		frames, err = f.cut(last + 1)
		if err != nil {
			return nil, err
		}
	}
	return frames, nil
}

// skipTo moves the framer to the start of a line, without reading what lies before it.
func (f *framer) skipTo(offset int64) {
	f.offset = offset
	f.scanned = offset
}

// unfinished returns the line that has no end yet, and reports whether it is already too long.
func (f *framer) unfinished() (frame, bool) {
	return frame{offset: f.offset, line: f.lines, tooLong: true}, f.scanned-f.offset > f.maxRecord
}

// skipLine passes over the rest of a line, for a framer that starts in the middle of one.
func (f *framer) skipLine(limit int64) (found bool, err error) {
	first, _, err := f.scan(limit)
	if first >= 0 {
		f.skipTo(first + 1)
	}
	return first >= 0, err
}

// hasLine reports whether a line that is in no frame yet ends by limit.
func (f *framer) hasLine(limit int64) (bool, error) {
	first, _, err := f.scan(limit)
	if first >= 0 {
		f.scanned = first
	}
	return first >= 0, err
}

// check returns an error if the last record is no longer where it was. Its argument is the file's size now.
func (f *framer) check(size int64) error {
	if size < f.offset {
		return errTruncated
	}
	if size < f.scanned { // The writer has taken back a torn line.
		f.scanned = f.offset
	}
	_, err := f.read(f.offset)
	return err
}

// scan returns the offsets of the first and last newline in the next chunk that has any, or -1.
func (f *framer) scan(limit int64) (first, last int64, err error) {
	if f.scratch == nil {
		f.scratch = make([]byte, chunkSize)
	}
	for f.scanned < limit {
		start := f.scanned
		chunk := f.scratch[:min(int64(len(f.scratch)), limit-start)]
		if err := readAt(f.ahead, chunk, start); err != nil {
			return -1, -1, err
		}
		f.scanned += int64(len(chunk))
		if i := bytes.IndexByte(chunk, '\n'); i >= 0 {
			return start + int64(i), start + int64(bytes.LastIndexByte(chunk, '\n')), nil
		}
	}
	return -1, -1, nil
}

// cut returns the frames in the lines up to end.
func (f *framer) cut(end int64) (frames []frame, err error) {
	data, err := f.read(end)
	if err != nil {
		return nil, err
	}
	if data[len(data)-1] != '\n' {
		return nil, errOverwritten
	}
	var seam []byte
	start := f.offset
	for line := range bytes.Lines(data) {
		if record := jsonl.Trim(line, f.offset); len(record) > 0 {
			frames = append(frames, frame{offset: f.offset, line: f.lines, bytes: record})
			seam = data[f.offset-start:]
		}
		f.offset += int64(len(line))
		f.lines++
	}
	if seam == nil { // All the lines were blank, so the last record is still the one before them.
		seam = slices.Concat(f.seam, data)
	}
	if f.checksSeam {
		f.seam = bytes.Clone(seam[max(0, len(seam)-seamSize):])
	}
	return frames, nil
}

// read returns the bytes from the framer's offset to end, having checked that the seam still precedes them.
func (f *framer) read(end int64) ([]byte, error) {
	data := make([]byte, int64(len(f.seam))+end-f.offset)
	if err := readAt(f.content, data, f.offset-int64(len(f.seam))); err != nil {
		return nil, err
	}
	data, same := bytes.CutPrefix(data, f.seam)
	if !same {
		return nil, errOverwritten
	}
	return data, nil
}

// readAt fills the buffer. The bytes are known to have been there, so an early end means truncation.
func readAt(source io.ReaderAt, buffer []byte, offset int64) error {
	n, err := source.ReadAt(buffer, offset)
	switch {
	case n == len(buffer):
		return nil
	case errors.Is(err, io.EOF):
		return errTruncated
	}
	return err
}

// countLines returns how many lines end before an offset.
func countLines(content io.ReaderAt, offset int64) (lines int) {
	chunk := make([]byte, chunkSize)
	for start := int64(0); start < offset; start += chunkSize {
		// An error is ignored, since the count only goes into a message.
		n, _ := content.ReadAt(chunk[:min(chunkSize, offset-start)], start)
		lines += bytes.Count(chunk[:n], []byte("\n"))
	}
	return lines
}
