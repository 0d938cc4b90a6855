// Package logfile extracts from a session file the fields that its adapter
// allows, and nothing else. It is the only code that reads a session for a listing.
package logfile

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"ompkit/internal/adapter"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/jsonl"
)

const (
	maxID       = 128
	maxCwd      = 4096
	maxSideFile = 64 << 10
)

// Metadata is all that a listing learns from one file.
type Metadata struct {
	ID, Title, Cwd   string
	Created, Updated int64 // Unix milliseconds; 0 if no record says

	Parent      string // the session that it was forked from, where that gave it its title
	ContinuedIn string // the session in which the agent has carried the conversation on

	Subagent bool
	Foreign  bool   // Another agent wrote the file.
	Fault    string // why the file is not a session; it never quotes the file

	// opening is the start of the first prompt. It is unexported so that no encoder can store it.
	opening opening
}

// Format is an agent's file format: its adapter, and the logic that does not fit in one.
type Format interface {
	Adapter() *adapter.Adapter
	// Refine corrects what the adapter's sources gave.
	Refine(file *File, found *Metadata)
}

// Reader reads one file after another. It is not safe for concurrent use.
type Reader struct {
	// ReadText reads a side file, or refuses to.
	ReadText func(path string, limit int64) (string, error)

	records jsonl.Reader
}

// Read returns the metadata in a file and, unless it is "", its side file. An error
// means that the file could not be read, and a Fault that it holds no session.
func (r *Reader) Read(format Format, path, side string) (Metadata, error) {
	source, info, err := files.Open(path)
	if err != nil {
		return Metadata{}, err
	}
	defer source.Close()
	if _, err := r.load(source, info.Size(), path); err != nil {
		return Metadata{Fault: err.Error()}, nil
	}

	file := &File{Path: path, records: &r.records}
	if side != "" {
		// It only adds to a session, which is still listed without it.
		if text, err := r.ReadText(side, maxSideFile); err == nil && jsonl.Valid([]byte(text)) {
			file.side = []byte(text)
		}
	}
	found := file.extract(format)
	found.Foreign = slices.ContainsFunc(format.Adapter().Metadata.Foreign, file.has)
	return found, r.records.Err()
}

// load points the records at a file of some size, and returns the length of its content.
func (r *Reader) load(source io.ReaderAt, size int64, path string) (length int64, err error) {
	r.records.Reset(source, size)
	ending := adapter.Compression(path)
	if ending == "" {
		return size, nil
	}
	ends, length, err := jsonl.DecompressEnds(source, ending)
	r.records.Reset(bytes.NewReader(ends), int64(len(ends)))
	return length, err
}

func (f *File) extract(format Format) Metadata {
	spec := format.Adapter()
	fields := &spec.Metadata
	id := f.Text(fields.ID, Near)
	switch {
	case id == "":
		return Metadata{Fault: f.diagnose()}
	case slices.ContainsFunc(fields.Subagent, f.has):
		return Metadata{Subagent: true}
	case !ValidID(id):
		return Metadata{Fault: "its session ID is malformed"}
	case spec.Files.NameMustAgree && cmp.Or(spec.Files.ProposedID(f.Path), id) != id:
		return Metadata{Fault: "its records belong to another session than its name says"}
	}

	found := Metadata{
		ID:      id,
		Title:   f.title(fields),
		Cwd:     f.Text(fields.Cwd, Near),
		Created: f.Time(fields.Created),
		Updated: f.Time(fields.Updated),

		ContinuedIn: f.sessionID(fields.ContinuedIn),
	}
	if index := spec.TitleIndex; index != nil {
		found.Parent = f.sessionID(index.Parent)
		found.opening = f.opening(index.FirstPrompt)
	}
	format.Refine(f, &found)
	if !filepath.IsAbs(found.Cwd) || len(found.Cwd) > maxCwd || strings.ContainsRune(found.Cwd, 0) {
		found.Cwd = ""
	}
	return found
}

// sessionID returns the ID that the sources give, or "" if that is no valid one.
func (f *File) sessionID(sources []adapter.Source) string {
	if id := f.Text(sources, Near); ValidID(id) {
		return id
	}
	return ""
}

func (f *File) has(source adapter.Source) bool {
	kind := f.value(source, Near).Type
	return kind != gjson.Null && kind != gjson.False
}

// ValidID reports whether id can serve as a reference, in which "/" marks a
// path and ":" a provider. IDs are otherwise opaque.
func ValidID(id string) bool {
	return id != "" && len(id) <= maxID &&
		!strings.ContainsFunc(id, func(r rune) bool { return r <= ' ' || r > '~' || r == '/' || r == ':' })
}

// Time returns the time that the sources give in Unix milliseconds, or 0.
func (f *File) Time(sources []adapter.Source) int64 {
	parsed, err := time.Parse(time.RFC3339, f.Text(sources, Near))
	if err != nil {
		return 0
	}
	return parsed.UnixMilli()
}

// diagnose says why no ID was found.
func (f *File) diagnose() string {
	seen := false
	for record := range f.records.Forward(Near) {
		switch {
		case f.records.Valid(record):
			seen = true
		case record.Bytes[0] == '{':
			return "a record is torn or malformed, and no whole one names the session"
		default:
			return "binary or other data, not JSON Lines"
		}
	}
	switch {
	case seen:
		return "not a session: no record names one"
	case f.records.Size() > jsonl.MaxRecord:
		return fmt.Sprintf("its first record is longer than the limit of %d MiB", jsonl.MaxRecord>>20)
	}
	return "empty file"
}
