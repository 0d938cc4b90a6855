package jsonl

import (
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

const (
	maxDecompressed = 1 << 30
	keptAtEachEnd   = 1 << 20
	maxZstdWindow   = 128 << 20 // the reference decoder's own default limit
)

// DecompressEnds returns the start and the end of a ".gz" or ".zst" stream,
// joined by a newline. The lines cut at the join are torn records, and are
// skipped like any other.
func DecompressEnds(compressed io.Reader, ending string) ([]byte, error) {
	stream, err := decompressor(compressed, ending)
	if err != nil {
		return nil, fmt.Errorf("cannot be decompressed: %w", err)
	}
	defer stream.Close()
	var kept ends
	size, err := io.Copy(&kept, io.LimitReader(stream, maxDecompressed+1))
	if err != nil {
		return nil, fmt.Errorf("cannot be decompressed: %w", err)
	}
	if size > maxDecompressed {
		return nil, fmt.Errorf("decompresses to more than the limit of %d GiB", maxDecompressed>>30)
	}
	return kept, nil
}

func decompressor(compressed io.Reader, ending string) (io.ReadCloser, error) {
	if ending == ".gz" {
		return gzip.NewReader(compressed)
	}
	decoder, err := zstd.NewReader(compressed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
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
