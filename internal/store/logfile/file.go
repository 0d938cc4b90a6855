package logfile

import (
	"bytes"
	"iter"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"

	"ompkit/internal/adapter"
	"ompkit/internal/sys/jsonl"
)

// Near, Wide and Far are how far from its end of the file a source with a "where" looks.
// Such a record is often absent, and looking for it must not mean reading everything.
const (
	Near = 64 << 10
	Wide = 1 << 20
	Far  = jsonl.MaxRecord
)

// File is an open session file, from which values can be taken only by path.
type File struct {
	Path    string
	records *jsonl.Reader
	side    []byte
	// header has the first records that have been asked for, condensed.
	header []jsonl.Record
	// fruitless are the searches of the file that have found no line.
	fruitless []search
}

// Text returns the first string that the sources give, or "".
func (f *File) Text(sources []adapter.Source, window int64) string {
	for _, source := range sources {
		text := f.value(source, window).Str
		if text != "" {
			return text
		}
	}
	return ""
}

// value returns what is at the source's path, in the first whole record that
// matches its "where" and has a value there.
func (f *File) value(source adapter.Source, window int64) gjson.Result {
	if len(source.Where) == 0 {
		window = Far
	}
	return f.valueWithin(source, window)
}

// valueWithin is value, except that the window holds for a source without a "where" too.
func (f *File) valueWithin(source adapter.Source, window int64) gjson.Result {
	if window == Wide && (source.In == adapter.Head || source.In == adapter.Tail) {
		return f.searchWide(source)
	}
	for line := range f.part(source.In, window) {
		if value := f.valueIn(line, source); value.Exists() {
			return value
		}
	}
	return gjson.Result{}
}

// valueIn returns the value that a source finds in one line, which may hold several records.
func (f *File) valueIn(line jsonl.Record, source adapter.Source) gjson.Result {
	if !mayHave(line.Bytes, source.Path) {
		return gjson.Result{}
	}
	// The side file and the header are known to be whole.
	isLine := source.In == adapter.Head || source.In == adapter.Tail || source.In == adapter.Anywhere
	records := []jsonl.Record{line}
	switch source.In {
	case adapter.Head:
		records = jsonl.Records(line)
	case adapter.Tail, adapter.Anywhere:
		records = jsonl.Records(line)
		slices.Reverse(records)
	case adapter.First, adapter.Header, adapter.Side:
		// These parts are made of single records.
	}
	for _, record := range records {
		if !source.Where.Holds(record.Bytes) {
			continue
		}
		value := jsonl.Get(record.Bytes, source.Path)
		if value.Type != gjson.Null && (!isLine || f.records.Valid(record)) {
			return f.inFull(value, record, source)
		}
	}
	return gjson.Result{}
}

// first returns the first value that the sources give, of whatever type.
func (f *File) first(sources []adapter.Source) gjson.Result {
	for _, source := range sources {
		value := f.value(source, Near)
		if value.Exists() {
			return value
		}
	}
	return gjson.Result{}
}

// Time returns the time that the sources give in Unix milliseconds, or 0.
func (f *File) Time(sources []adapter.Source) int64 { return millisOf(f.Text(sources, Near)) }

// millisOf returns a time in RFC 3339 as Unix milliseconds, or 0.
func millisOf(text string) int64 {
	parsed, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return 0
	}
	return parsed.UnixMilli()
}

// has reports whether the source gives a value other than null or false.
func (f *File) has(source adapter.Source) bool {
	kind := f.value(source, Near).Type
	return kind != gjson.Null && kind != gjson.False
}

// part returns the records in one part of the file, in the order in which they are searched.
func (f *File) part(part adapter.Part, window int64) iter.Seq[jsonl.Record] {
	return func(yield func(jsonl.Record) bool) {
		switch part {
		case adapter.Head:
			f.records.Forward(window)(yield)
		case adapter.Tail:
			f.records.Backward(window)(yield)
		case adapter.First:
			f.leading(1, yield)
		case adapter.Header:
			f.leading(2, yield)
		case adapter.Anywhere:
			// Only a title is looked for there, and titleAnywhere does that.
		case adapter.Side:
			if len(f.side) > 0 {
				yield(jsonl.Record{Bytes: f.side})
			}
		}
	}
}

// mayHave rules a record out without parsing it, by looking for the path's last key.
func mayHave(record []byte, path string) bool { return bytes.Contains(record, []byte(keyMark(path))) }

// keyMark returns a part of a path's last key. A search is fastest when it starts at a rare byte, such as a capital.
func keyMark(path string) string {
	key := path[strings.LastIndexByte(path, '.')+1:]
	return key[max(0, strings.IndexFunc(key, unicode.IsUpper)):]
}
