package jsonl

import (
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

const (
	maxDecompressed = 1 << 30
	keptAtEachEnd   = 1 << 20
	maxZstdWindow   = 128 << 20 // This is the reference decoder's own default limit.
)

// DecompressEnds returns the start and the end of a ".gz" or ".zst" file, joined
// by a newline, and the length of the whole. The lines cut at the join are torn
// records, and are skipped like any other.
func DecompressEnds(compressed io.ReaderAt, ending string) (joined []byte, length int64, err error) {
	var kept ends
	length, err = io.Copy(&kept, io.NewSectionReader(Decompress(compressed, ending), 0, maxDecompressed+1))
	if err == nil && length > maxDecompressed {
		err = fmt.Errorf("decompresses to more than the limit of %d GiB", maxDecompressed>>30)
	}
	return kept, length, err
}

// Decompress returns the content of a ".gz" or ".zst" file, without a copy on
// disk or in memory. A read that goes back makes it start over.
func Decompress(compressed io.ReaderAt, ending string) io.ReaderAt {
	return &decompressed{compressed: compressed, ending: ending}
}

// decompressed gives random access to a stream that can only be read forward.
type decompressed struct {
	compressed io.ReaderAt
	ending     string
	// stream is nil before the first read, and after one that failed.
	stream io.Reader
	// offset is how much of the content the stream has given.
	offset int64
}

func (d *decompressed) ReadAt(buffer []byte, offset int64) (n int, err error) {
	if d.stream == nil || offset < d.offset {
		d.offset = 0
		d.stream, err = decompressor(io.NewSectionReader(d.compressed, 0, math.MaxInt64), d.ending)
	}
	if err == nil {
		_, err = io.CopyN(io.Discard, d.stream, offset-d.offset)
	}
	// io.ReadFull will not do. At the end of the content it gives the error that the decoders give for a cut file.
	for err == nil && n < len(buffer) {
		var more int
		more, err = d.stream.Read(buffer[n:])
		n += more
	}
	d.offset = offset + int64(n)
	if err != nil && !errors.Is(err, io.EOF) {
		d.stream = nil
		err = fmt.Errorf("cannot be decompressed: %w", err)
	}
	return n, err
}

// decompressor returns a reader of the content. The reader starts no goroutine, and so needs no closing.
func decompressor(compressed io.Reader, ending string) (io.Reader, error) {
	if ending == ".gz" {
		stream, err := gzip.NewReader(compressed)
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		return stream, err
	}
	return zstd.NewReader(compressed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
}

// ends is a buffer that drops its middle as it grows.
type ends []byte

func (e *ends) Write(data []byte) (int, error) {
	all := append(*e, data...)
	if len(all) > 3*keptAtEachEnd {
		all[keptAtEachEnd] = '\n'
		all = append(all[:keptAtEachEnd+1], all[len(all)-keptAtEachEnd:]...)
	}
	*e = all
	return len(data), nil
}
