package logfile

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ompkit/internal/session"
	"ompkit/internal/sys/files"

	"ompkit/internal/adapter"
	"ompkit/internal/roots"
	"ompkit/internal/store"
)

// FindSubagents returns the files that the adapter's globs match in the directories that are named after a session,
// or the sub-agents in the session's own file.
func (s *Store) FindSubagents(root *roots.Root, parent store.Unit, id string, trust *roots.Trust) (found store.Found) {
	if s.Spec.Subagents.Inline != nil {
		return s.findInline(root, parent, id)
	}
	byDir := map[string][][]string{}
	for _, glob := range s.Spec.Subagents.Files {
		dir, rest := adapter.OwnDirectory(glob, parent.Entry, id)
		byDir[dir] = append(byDir[dir], strings.Split("*/"+rest, "/"))
	}
	w := walk{Found: &found, root: root, spec: &adapter.Files{}, trust: trust, archived: parent.Archived}
	for _, dir := range slices.Sorted(maps.Keys(byDir)) {
		// Most sessions have no such directory. An ID of dots must not lead to another one.
		if info, err := os.Lstat(dir); err == nil && strings.Trim(id, ".") != "" {
			w.visit(child(files.Canonical(filepath.Dir(dir)), filepath.Base(dir)), info.Mode().Type(), byDir[dir])
		}
	}
	return found
}

// ReadSubagent returns the fields that the adapter allows, out of a sub-agent's file and its side file.
func (s *Store) ReadSubagent(unit store.Unit, trust *roots.Trust) (found store.SubagentMetadata, err error) {
	if unit.Listed != nil {
		return unit.Listed.SubagentMetadata, nil
	}
	own := s.ForSubagents()
	stamp, err := own.Stamp(unit)
	if err != nil {
		return found, err
	}
	stem := adapter.Stem(unit.Entry)
	found.Metadata, err = own.read(unit, stamp, trust, func(file *File) store.Metadata {
		found.Parent = session.IfValidID(file.Text(s.Spec.Subagents.Parent, Near))
		found.Link = cmp.Or(file.Text(s.Spec.Subagents.Link, Near), stem)
		found.LacksSide = s.Spec.Subagents.Side != "" && file.side == nil
		return own.extract(file, 0, store.Searched{})
	})
	if s.Spec.Subagents.Title == nil {
		found.Title = stem
	}
	return found, err
}

// ForSubagents returns the store by which a sub-agent's transcript is read as a session is.
func (s *Store) ForSubagents() *Store {
	return &Store{Spec: s.Spec.ForSubagents(), Generation: s.Generation}
}
