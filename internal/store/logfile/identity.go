package logfile

import (
	"io"

	"ompkit/internal/adapter"
	"ompkit/internal/sys/jsonl"
)

// Identity is what a tail must know of a file before it shows a record.
type Identity struct {
	// ID is "" if no whole record gives one.
	ID      string
	Version string
	// Length is that of the content, once it is decompressed.
	Length int64

	// Base is the ID in the name of the file that this one continues, or "".
	Base       string
	BaseLength int64
}

// Identify reads the identity in the first size bytes of an open file.
func (r *Reader) Identify(spec *adapter.Adapter, source io.ReaderAt, size int64, path string) (Identity, error) {
	length, err := r.load(&spec.Files, source, size, path)
	if err != nil {
		return Identity{}, err
	}
	file := &File{Path: path, records: &r.records}
	identity := Identity{
		ID:         file.Text(spec.Metadata.ID, Near),
		Version:    file.first(spec.Tail.Version).String(),
		Length:     length,
		Base:       file.Text(spec.Tail.Base, Near),
		BaseLength: file.first(spec.Tail.BaseLength).Int(),
	}
	return identity, r.records.Err()
}

// HeaderID returns the ID in a record that is a header by its type, wherever it stands, or "".
func HeaderID(spec *adapter.Adapter, record []byte) string {
	for _, source := range spec.Metadata.ID {
		if source.In == adapter.Header && len(source.Where) > 0 && source.Where.Holds(record) {
			return jsonl.Get(record, source.Path).Str
		}
	}
	return ""
}
