package tail

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"
	"sync"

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

// framer cuts a file that may still be growing into frames. It finds the end of
// a line before it reads the line, so an endless one costs no memory.
type framer struct {
	// ahead is read to find the ends of lines, and content to get the lines. There are two readers
	// so that each only moves forward, which is all that a compressed file does well.
	ahead, content io.ReaderAt
	scratch        []byte
	maxRecord      int64
	// takesUnfinished has the whole records in a last line framed, although that has no newline yet.
	takesUnfinished bool
	// recent has the lines that were framed last, for an adapter that looks back.
	recent jsonl.Recent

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
		checksSeam: !f.isEncoded(),
		recent:     jsonl.RecentFrom(sync.OnceValue(func() jsonl.Record { return linesBefore(f, offset) })),
	}
}

// newFramerWithin returns a framer at the first line that starts in a window of a file, if any does.
func newFramerWithin(f *file, from, to int64) (lines *framer, found bool, err error) {
	if from <= 0 {
		return newFramer(f, 0), true, nil
	}
	newline, _, err := newFramer(f, from-1).scan(to)
	if newline < 0 {
		return nil, false, err
	}
	return newFramer(f, newline+1), true, nil
}

// linesBefore returns the lines of a file that start within jsonl.Reach of an offset, up to that offset.
func linesBefore(f *file, offset int64) jsonl.Record {
	// The byte ahead of the reach shows whether a line starts right at it.
	start := max(offset-jsonl.Reach-1, 0)
	data := make([]byte, offset-start)
	if readAt(f.content(), data, start) != nil {
		return jsonl.Record{} // The framer meets the same fault, and reports it.
	}
	if start > 0 {
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	return jsonl.Record{Offset: offset - int64(len(data)), Bytes: data}
}

// next returns the next few frames that end by limit, or none if no more do.
func (f *framer) next(limit int64) (frames []frame, err error) {
	for len(frames) == 0 {
		first, last, err := f.scan(limit)
		if err != nil {
			return nil, err
		}
		if first < 0 {
			return f.cutUnfinished(limit)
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
	f.recent = f.recent.With(jsonl.Record{Offset: start, Bytes: data})
	for line := range bytes.Lines(data) {
		if len(jsonl.Trim(line, f.offset)) > 0 {
			frames = appendFrames(frames, f.offset, line, f.lines)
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

// cutUnfinished returns the whole records in the line that has no end by limit, if the framer takes those.
// The rest of the line may still be being written, so it is withheld, and is no damage.
func (f *framer) cutUnfinished(limit int64) ([]frame, error) {
	if !f.takesUnfinished || limit <= f.offset || limit-f.offset > f.maxRecord {
		return nil, nil
	}
	f.takesUnfinished = false
	line, err := f.read(limit)
	if err != nil {
		return nil, err
	}
	f.recent = f.recent.With(jsonl.Record{Offset: f.offset, Bytes: line})
	frames := appendFrames(nil, f.offset, line, f.lines)
	last := frames[len(frames)-1].bytes
	if !bytes.HasPrefix(last, []byte("{")) || !jsonl.Valid(last) {
		frames = frames[:len(frames)-1]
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

// upTo yields one by one the frames that end by limit, or ends with an error.
func (f *framer) upTo(limit int64) iter.Seq2[frame, error] {
	return func(yield func(frame, error) bool) {
		for {
			frames, err := f.next(limit)
			if err != nil {
				yield(frame{}, err)
			}
			if err != nil || len(frames) == 0 {
				return
			}
			for _, line := range frames {
				if !yield(line, nil) {
					return
				}
			}
		}
	}
}
