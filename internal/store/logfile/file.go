package logfile

import (
	"bytes"
	"iter"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"

	"ompkit/internal/adapter"
	"ompkit/internal/sys/jsonl"
)

// Near and Far are how far from its end of the file a source with a "where" looks.
// Such a record is often absent, and looking for it must not mean reading everything.
const (
	Near = 64 << 10
	Far  = jsonl.MaxRecord
)

// File is an open session file, from which values can be taken only by path.
type File struct {
	Path    string
	records *jsonl.Reader
	side    []byte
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
	for record := range f.part(source.In, window) {
		if !matches(record.Bytes, source) {
			continue
		}
		value := get(record.Bytes, source.Path)
		if value.Type != gjson.Null && (source.In == adapter.Side || f.records.Valid(record)) {
			return value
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
func (f *File) Time(sources []adapter.Source) int64 {
	parsed, err := time.Parse(time.RFC3339, f.Text(sources, Near))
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
		case adapter.Side:
			if len(f.side) > 0 {
				yield(jsonl.Record{Bytes: f.side})
			}
		}
	}
}

// leading yields the first count records.
func (f *File) leading(count int, yield func(jsonl.Record) bool) {
	for record := range f.records.Forward(Far) {
		count--
		if !yield(record) || count == 0 {
			return
		}
	}
}

// get returns the value at a path. It stops at a nested value that is no object,
// where gjson would go on through the whole record.
func get(record []byte, path string) gjson.Result {
	last := strings.LastIndexByte(path, '.')
	if last > strings.IndexByte(path, '.') && !gjson.GetBytes(record, path[:last]).IsObject() {
		return gjson.Result{}
	}
	return gjson.GetBytes(record, path)
}

// matches reports whether a record meets a source's "where", in which "" also matches an absent key.
func matches(record []byte, source adapter.Source) bool {
	if len(source.Where) > 0 && !mayHave(record, source.Path) {
		return false
	}
	for path, value := range source.Where {
		if gjson.GetBytes(record, path).Str != value {
			return false
		}
	}
	return true
}

// mayHave rules a record out without parsing it, by looking for the path's last
// key. The search is fastest when it starts at a rare byte, such as a capital.
func mayHave(record []byte, path string) bool {
	key := path[strings.LastIndexByte(path, '.')+1:]
	start := max(0, strings.IndexFunc(key, unicode.IsUpper))
	return bytes.Contains(record, []byte(key[start:]))
}
