package metadata

import (
	"bytes"
	"iter"

	"github.com/tidwall/gjson"

	"ompkit/internal/adapter"
	"ompkit/internal/jsonl"
)

// How far from its end of the file a source with a "where" looks. Such a
// record is often absent, and looking for it must not mean reading everything.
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
		if text := f.value(source, window).Str; text != "" {
			return text
		}
	}
	return ""
}

// value returns what is at the source's path, in the first whole record that
// matches its "where" or, without one, that has the path.
func (f *File) value(source adapter.Source, window int64) gjson.Result {
	if len(source.Where) == 0 {
		window = Far
	}
	where := conditions(source.Where)
	for record := range f.part(source.In, window) {
		if !matches(record.Bytes, where) {
			continue
		}
		value := gjson.GetBytes(record.Bytes, source.Path)
		if value.Type == gjson.Null && len(where) == 0 {
			continue
		}
		if source.In == adapter.Side || f.records.Valid(record) {
			return value
		}
	}
	return gjson.Result{}
}

func (f *File) part(part adapter.Part, window int64) iter.Seq[jsonl.Record] {
	return func(yield func(jsonl.Record) bool) {
		switch part {
		case adapter.Head:
			f.records.Forward(window)(yield)
		case adapter.Tail:
			f.records.Backward(window)(yield)
		case adapter.First:
			for record := range f.records.Forward(Near) {
				yield(record)
				return
			}
		case adapter.Side:
			if len(f.side) > 0 {
				yield(jsonl.Record{Bytes: f.side})
			}
		}
	}
}

type condition struct {
	path, value string
	quoted      []byte // must occur in a matching record, and is much cheaper to look for
}

func conditions(where map[string]string) []condition {
	var all []condition
	for path, value := range where {
		c := condition{path: path, value: value}
		if value != "" { // "" also matches an absent key
			c.quoted = []byte(`"` + value + `"`)
		}
		all = append(all, c)
	}
	return all
}

func matches(record []byte, where []condition) bool {
	for _, c := range where {
		if !bytes.Contains(record, c.quoted) || gjson.GetBytes(record, c.path).Str != c.value {
			return false
		}
	}
	return true
}
