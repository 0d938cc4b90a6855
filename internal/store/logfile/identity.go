package logfile

import (
	"io"

	"github.com/tidwall/gjson"

	"ompkit/internal/adapter"
)

// Identity is what a tail must know of a file before it shows a record.
type Identity struct {
	ID      string // "" if no whole record gives one
	Version string
	Length  int64 // of the content, once decompressed

	Base       string // the ID in the name of the file that this one continues, or ""
	BaseLength int64
}

// Identify reads the identity in the first size bytes of an open file.
func (r *Reader) Identify(spec *adapter.Adapter, source io.ReaderAt, size int64, path string) (Identity, error) {
	length, err := r.load(source, size, path)
	if err != nil {
		return Identity{}, err
	}
	file := &File{Path: path, records: &r.records}
	return Identity{
		ID:         file.Text(spec.Metadata.ID, Near),
		Version:    file.first(spec.Tail.Version).String(),
		Length:     length,
		Base:       file.Text(spec.Tail.Base, Near),
		BaseLength: file.first(spec.Tail.BaseLength).Int(),
	}, r.records.Err()
}

// HeaderID returns the ID in a record that is a header by its type, wherever it stands, or "".
func HeaderID(spec *adapter.Adapter, record []byte) string {
	for _, source := range spec.Metadata.ID {
		if source.In == adapter.Header && len(source.Where) > 0 && matches(record, source) {
			return get(record, source.Path).Str
		}
	}
	return ""
}

// first returns the first value that the sources give, of whatever type.
func (f *File) first(sources []adapter.Source) gjson.Result {
	for _, source := range sources {
		if value := f.value(source, Near); value.Exists() {
			return value
		}
	}
	return gjson.Result{}
}
