package jsonl

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ompkit/internal/testkit/seeded"
)

func collect(records iter.Seq[Record]) (lines []string) {
	for record := range records {
		lines = append(lines, string(record.Bytes))
	}
	return lines
}

func TestBothDirectionsYieldTheLinesInTheirWindow(t *testing.T) {
	lengths := rapid.SampledFrom([]int{
		0, 1, 100, blockSize - 2, blockSize - 1, blockSize, 3 * blockSize, blocksKept*blockSize + 1, largeRecord + 1,
	})
	var reader Reader // The reader is shared, so that what it remembers of one file would show in the next.
	seeded.Check(t, func(t *rapid.T) {
		var file strings.Builder
		var lines []string
		var starts []int64
		for i, length := range rapid.SliceOfN(lengths, 0, 8).Draw(t, "lengths") {
			line := strings.Repeat(string(rune('a'+i)), length)
			if length > 0 {
				lines = append(lines, line)
				starts = append(starts, int64(file.Len()))
			}
			file.WriteString(line + rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "ending"))
		}
		text := strings.TrimSuffix(file.String(), rapid.SampledFrom([]string{"", "\n"}).Draw(t, "cut"))
		size := int64(len(text))
		window := rapid.Int64Range(0, size+1).Draw(t, "window")

		var head, tail []string
		for i, start := range starts {
			if start < window {
				head = append(head, lines[i])
			}
			if start >= size-window {
				tail = slices.Insert(tail, 0, lines[i])
			}
		}
		reader.Reset(strings.NewReader(text), size)
		for range 2 {
			if got := collect(reader.Forward(window)); !slices.Equal(got, head) {
				t.Fatalf("Forward gave %d lines, want %d", len(got), len(head))
			}
			if got := collect(reader.Backward(window)); !slices.Equal(got, tail) {
				t.Fatalf("Backward gave %d lines, want %d", len(got), len(tail))
			}
		}
	})
}

// endless is a file of any size made of one line, which counts the bytes read from it.
type endless struct {
	line string
	read int
}

func (e *endless) ReadAt(buffer []byte, offset int64) (int, error) {
	for i := range buffer {
		buffer[i] = e.line[(offset+int64(i))%int64(len(e.line))]
	}
	e.read += len(buffer)
	return len(buffer), nil
}

func TestCostDoesNotGrowWithTheFile(t *testing.T) {
	cost := func(size int64) int {
		file := &endless{line: `{"type":"user"}` + "\n"}
		var reader Reader
		reader.Reset(file, size)
		if len(collect(reader.Forward(64<<10))) != 4096 || len(collect(reader.Backward(64<<10))) != 4096 {
			t.Fatal("the windows were not read whole")
		}
		return file.read
	}
	if small, huge := cost(1<<20), cost(300<<20); huge > small+blockSize {
		t.Errorf("read %d bytes of 300 MiB, and %d of 1 MiB", huge, small)
	}
}

func TestAFileThatShrinksIsAnErrorAndNotAShorterRecord(t *testing.T) {
	var reader Reader
	reader.Reset(strings.NewReader(`{"a":1}`), 100)
	if got := collect(reader.Backward(100)); got != nil || reader.Err() == nil || errors.Is(reader.Err(), io.EOF) {
		t.Errorf("got %q and %v", got, reader.Err())
	}
}

func TestEndsKeepBothEndsInBoundedMemory(t *testing.T) {
	data := slices.Concat([]byte("first\n"), bytes.Repeat([]byte("middle\n"), 2_000_000), []byte("last\n"))
	var kept ends
	for chunk := range slices.Chunk(data, 32<<10) {
		if _, err := kept.Write(chunk); err != nil {
			t.Fatal(err)
		}
	}
	hasStart := bytes.HasPrefix(kept, data[:keptAtEachEnd])
	hasEnd := bytes.HasSuffix(kept, data[len(data)-keptAtEachEnd:])
	if !hasStart || !hasEnd || len(kept) > 3*keptAtEachEnd {
		t.Errorf("kept %d bytes, from %q to %q", len(kept), kept[:6], kept[len(kept)-5:])
	}
}
