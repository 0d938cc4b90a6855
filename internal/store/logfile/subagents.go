package logfile

import (
	"cmp"
	"os"
	"path/filepath"

	"ompkit/internal/adapter"
	"ompkit/internal/roots"
	"ompkit/internal/store"
)

// FindSubagents returns the files that the adapter's globs match in the directory that is named after a session's file.
func (s *Store) FindSubagents(root *roots.Root, parent store.Unit, trust *roots.Trust) (found store.Found) {
	if s.Spec.Subagents.Files == nil {
		return found
	}
	dir := child(filepath.Dir(parent.Entry), adapter.Stem(parent.Entry))
	info, err := os.Lstat(dir)
	if err != nil {
		return found // Most sessions have no such directory.
	}
	w := walk{Found: &found, root: root, spec: &adapter.Files{}, trust: trust, archived: parent.Archived}
	w.visit(dir, info.Mode().Type(), splitGlobs(s.Spec.Subagents.Files))
	return found
}

// ReadSubagent returns the fields that the adapter allows, out of a sub-agent's file and its side file.
func (s *Store) ReadSubagent(unit store.Unit, trust *roots.Trust) (found store.SubagentMetadata, err error) {
	own := s.ForSubagents()
	stamp, err := own.Stamp(unit)
	if err != nil {
		return found, err
	}
	stem := adapter.Stem(unit.Entry)
	found.Metadata, err = own.read(unit, stamp, trust, func(file *File) store.Metadata {
		found.Parent = validID(file.Text(s.Spec.Subagents.Parent, Near))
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
