package logfile

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"sync"

	"ompkit/internal/adapter"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/store"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/jsonl"
)

// Reader reads one file after another. It is not safe for concurrent use.
type Reader struct{ records jsonl.Reader }

// readers spares each file the buffers of a reader of its own.
var readers = sync.Pool{New: func() any { return new(Reader) }}

// Read returns the fields that the adapter allows, out of a file and its side file.
func (s *Store) Read(unit store.Unit, stamp store.Stamp, earlier store.Searched, trust *roots.Trust) (
	store.Metadata, error,
) {
	return s.read(unit, stamp, trust, func(file *File) store.Metadata {
		found := s.extract(file, stamp.File.Inode, earlier)
		found.Foreign = slices.ContainsFunc(s.Spec.Metadata.Foreign, file.has)
		return found
	})
}

// read opens a file and its side file, and returns what take finds in them.
func (s *Store) read(unit store.Unit, stamp store.Stamp, trust *roots.Trust, take func(*File) store.Metadata) (
	store.Metadata, error,
) {
	source, info, err := files.Open(unit.Entry)
	if err != nil {
		return store.Metadata{}, err
	}
	defer source.Close()
	reader := readers.Get().(*Reader)
	defer readers.Put(reader)
	if _, err := reader.load(&s.Spec.Files, source, info.Size(), unit.Entry); err != nil {
		return store.Metadata{Fault: err.Error()}, nil
	}

	file := &File{Path: unit.Entry, records: &reader.records}
	if stamp.Side != (files.Stamp{}) {
		file.side = s.readSide(unit, trust)
	}
	found := take(file)
	return found, reader.records.Err()
}

// load points the records at a file of some size, and returns the length of its content.
func (r *Reader) load(spec *adapter.Files, source io.ReaderAt, size int64, path string) (length int64, err error) {
	if spec.IsDocument(path) {
		lines, err := jsonl.FromDocument(source, size, spec.Document)
		r.records.Reset(bytes.NewReader(lines), int64(len(lines)))
		return int64(len(lines)), err
	}
	r.records.Reset(source, size)
	ending := adapter.Compression(path)
	if ending == "" {
		return size, nil
	}
	ends, length, err := jsonl.DecompressEnds(source, ending)
	r.records.Reset(bytes.NewReader(ends), int64(len(ends)))
	return length, err
}

// extract returns the metadata of the session in a file, or metadata that says why it holds none.
func (s *Store) extract(f *File, inode uint64, earlier store.Searched) store.Metadata {
	fields := &s.Spec.Metadata
	id := f.Text(fields.ID, Near)
	switch {
	case id == "":
		return store.Metadata{Fault: f.diagnose()}
	case slices.ContainsFunc(fields.Subagent, f.has):
		return store.Metadata{Subagent: true}
	case !session.ValidID(id):
		return store.Metadata{Fault: "its session ID is malformed"}
	case s.Spec.Files.NameMustAgree && cmp.Or(s.Spec.Files.ProposedID(f.Path), id) != id:
		return store.Metadata{Fault: "its records belong to another session than its name says"}
	}

	searched := f.titlesAnywhere(fields, inode, earlier)
	startedBy := f.startedBy(fields.StartedBy)
	found := store.Metadata{
		ID:       id,
		Title:    f.title(fields, searched),
		Searched: searched,
		Headless: headless(fields, startedBy),
		Spared:   s.Spec.Cleanup.Spares(startedBy),
		Empty:    f.lacksConversation(fields.Conversation),
		Recorded: f.recorded(&fields.Recorded),
		Created:  f.Time(fields.Created),
		Updated:  f.Time(fields.Updated),
	}
	if index := s.Spec.TitleIndex; index != nil {
		found.ForkedFrom = session.IfValidID(f.Text(index.Parent, Near))
		found.NoteFirstPrompt(f.firstPrompt(index.FirstPrompt))
	}
	if s.Refine != nil {
		s.Refine(f, &found)
	}
	found.DropMalformed()
	return found
}

// recorded returns the value of each field that is copied as text.
func (f *File) recorded(sources *session.Recorded[[]adapter.Source]) (values session.Recorded[string]) {
	var texts []string
	sources.Each(func(_ string, field *[]adapter.Source) {
		if field == &sources.Branch {
			texts = append(texts, f.branch(*field))
		} else {
			texts = append(texts, f.Text(*field, Near))
		}
	})
	values.Each(func(_ string, value *string) {
		*value = texts[0]
		texts = texts[1:]
	})
	return values
}

// startedBy returns the first name that the sources give. Only the first record that
// meets a source's "where" can say what started the session, so no later one is looked at.
func (f *File) startedBy(sources []adapter.Source) string {
	for _, source := range sources {
		for line := range f.part(source.In, Wide) {
			if name := f.valueIn(line, source).Str; name != "" {
				return name
			}
			if source.Where.Holds(line.Bytes) {
				break
			}
		}
	}
	return ""
}

// branch returns the first branch that the sources give. Many files record none, so no source looks further than Wide.
func (f *File) branch(sources []adapter.Source) string {
	for _, source := range sources {
		if name := f.valueWithin(source, Wide).Str; name != "" {
			return name
		}
	}
	return ""
}

// lacksConversation reports whether the whole file has been seen to hold nothing that the sources ask for.
// A file that is longer than Wide is taken to have a conversation.
func (f *File) lacksConversation(sources []adapter.Source) bool {
	isFound := func(source adapter.Source) bool { return f.value(source, Far).Exists() }
	return len(sources) > 0 && f.records.Size() <= Wide && !slices.ContainsFunc(sources, isFound)
}

// headless reports whether what started a session is a script or an SDK, if that is known.
func headless(fields *adapter.Metadata, startedBy string) session.Answer {
	switch {
	case startedBy == "":
		return session.Unknown
	case fields.HeadlessPattern.Matches(startedBy):
		return session.Yes
	}
	return session.No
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
