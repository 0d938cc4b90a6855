package logfile

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"strings"

	"github.com/tidwall/gjson"

	"ompkit/internal/adapter"
	"ompkit/internal/sys/jsonl"
)

// A header is asked for a dozen fields, and can hold the whole of the model's instructions.
// So it is read once, and its long strings are left out of what the fields are then looked for in.

const (
	longString = 1 << 10
	// omitted stands for a long string.
	omitted = `"\u0000omitted"`
)

// leading yields the first count records, condensed.
func (f *File) leading(count int, yield func(jsonl.Record) bool) {
	if len(f.header) < count {
		f.readHeader(count)
	}
	for _, record := range f.header[:min(count, len(f.header))] {
		if !yield(record) {
			return
		}
	}
}

func (f *File) readHeader(count int) {
	f.header = nil
	for line := range f.records.Forward(Far) {
		if short := condense(line.Bytes); short != nil {
			f.header = append(f.header, jsonl.Record{Offset: line.Offset, Bytes: short})
		} else {
			for _, part := range jsonl.Records(line) {
				f.header = append(f.header, jsonl.Record{Offset: part.Offset, Bytes: condense(part.Bytes)})
			}
		}
		if len(f.header) >= count {
			return
		}
	}
}

// condense returns a copy of a record with omitted for each long string. It returns nil if the record is not whole.
func condense(record []byte) (short []byte) {
	tokens := jsonl.Tokens(record)
	copied := int64(0)
	for {
		before := tokens.InputOffset()
		token, err := tokens.ReadToken()
		if err != nil {
			return nil
		}
		after := tokens.InputOffset()
		if token.Kind() == '"' && after-before > longString {
			start := before + int64(bytes.IndexByte(record[before:], '"'))
			short = append(short, record[copied:start]...)
			short = append(short, omitted...)
			copied = after
		}
		if tokens.StackDepth() == 0 {
			break
		}
	}
	if _, err := tokens.ReadToken(); !errors.Is(err, io.EOF) {
		return nil
	}
	return append(short, record[copied:]...)
}

// inFull returns a value that a source has found in a record, read again from the file if it was condensed.
func (f *File) inFull(value gjson.Result, in jsonl.Record, source adapter.Source) gjson.Result {
	isHeader := source.In == adapter.First || source.In == adapter.Header
	if !isHeader || !strings.Contains(value.Raw, omitted) {
		return value
	}
	for record := range f.rawRecords() {
		if record.Offset == in.Offset {
			return jsonl.Get(record.Bytes, source.Path)
		}
	}
	return gjson.Result{}
}

func (f *File) rawRecords() iter.Seq[jsonl.Record] {
	return func(yield func(jsonl.Record) bool) {
		for line := range f.records.Forward(Far) {
			for _, record := range jsonl.Records(line) {
				if !yield(record) {
					return
				}
			}
		}
	}
}
