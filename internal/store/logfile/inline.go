package logfile

import (
	"cmp"

	"ompkit/internal/adapter"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/store"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/jsonl"
)

// findInline returns the sub-agents whose records lie in a session's own file.
func (s *Store) findInline(root *roots.Root, parent store.Unit, parentID string) (found store.Found) {
	if parent.Container != "" { // Each sub-agent counts as the session's own, whichever has started it.
		return found
	}
	stamp, err := s.Stamp(parent)
	if err == nil {
		_, err = s.read(parent, store.Stamp{File: stamp.File}, nil, func(file *File) store.Metadata {
			for _, listed := range s.inlineIn(file, 0) {
				listed.Parent = parentID
				listed.Stamp = stamp
				unit := store.Inside(parent.Path, listed.ID)
				unit.Archived = parent.Archived
				unit.Listed = listed
				found.Units = append(found.Units, unit)
			}
			return store.Metadata{}
		})
	}
	if err != nil && !files.Missing(err) {
		found.Skipped = []store.Skip{{Root: root, Path: parent.Entry, Reason: files.Cause(err)}}
	}
	return found
}

// LateSubagents looks near the end of a session's own file, which spares the last events a search of all of it.
func (s *Store) LateSubagents(parent store.Unit) map[string]string {
	const reach = 256 << 10
	ids := map[string]string{}
	if s.Spec.Subagents.Inline == nil || parent.Container != "" {
		return ids
	}
	// FindSubagents comes next if this finds nothing, and reports any error.
	stamp, _ := s.Stamp(parent)
	_, _ = s.read(parent, store.Stamp{File: stamp.File}, nil, func(file *File) store.Metadata {
		for _, listed := range s.inlineIn(file, max(file.records.Size()-reach, 0)) {
			ids[listed.Link] = listed.ID
		}
		return store.Metadata{}
	})
	return ids
}

// inlineIn returns the sub-agents that start in a file from an offset on, in that order.
func (s *Store) inlineIn(file *File, from int64) (all []*store.Listed) {
	spec := &s.Spec.Subagents
	byID := map[string]*store.Listed{}
	for line := range file.records.Containing([]byte(keyMark(spec.Inline.Path)), from, file.records.Size()) {
		id := session.IfValidID(jsonl.Get(line.Bytes, spec.Inline.Path).Str)
		if id == "" || !file.records.Valid(line) {
			continue
		}
		if byID[id] == nil && spec.Inline.Where.Holds(line.Bytes) {
			listed := &store.Listed{}
			listed.ID = id
			listed.Title = textIn(line.Bytes, spec.Title)
			listed.Link = cmp.Or(textIn(line.Bytes, spec.Link), id)
			listed.Created = TimeOf(s.Spec, line.Bytes)
			byID[id] = listed
			all = append(all, listed)
		}
		if listed := byID[id]; listed != nil {
			listed.Updated = TimeOf(s.Spec, line.Bytes)
		}
	}
	return all
}

// textIn returns the first string that some sources give in one record, or "".
func textIn(record []byte, sources []adapter.Source) string {
	for _, source := range sources {
		if text := jsonl.Get(record, source.Path).Str; text != "" && source.Where.Holds(record) {
			return text
		}
	}
	return ""
}

// TimeOf returns a record's own time in Unix milliseconds, or 0. It looks where a listing looks for the last update.
func TimeOf(spec *adapter.Adapter, record []byte) int64 {
	return millisOf(textIn(record, spec.Metadata.Updated))
}
