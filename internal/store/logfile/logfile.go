// Package logfile is the store of an agent that keeps each session in a JSON Lines file. It takes from
// a file the fields that the adapter allows, and is the only code that reads a session for a listing.
package logfile

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"ompkit/internal/adapter"
	"ompkit/internal/store"
	"ompkit/internal/sys/files"
)

// Store is an adapter's files, and the logic about them that does not fit in an adapter.
type Store struct {
	Spec *adapter.Adapter
	// Refine corrects what the adapter's sources gave. It may be nil.
	Refine func(file *File, found *store.Metadata)
	// Generation orders the files that continue one session, of which the greatest is current.
	// It is nil if the agent never goes on with a session in a new file.
	Generation func(entry string) string
}

// Stamp covers the file and its side file.
func (s *Store) Stamp(unit store.Unit) (stamp store.Stamp, err error) {
	if stamp.File, err = files.StampOf(unit.File()); err != nil {
		return store.Stamp{}, err
	}
	if path := s.Spec.Files.SidePath(unit.Entry); path != "" {
		// A side file that cannot be reached counts as absent.
		side, err := files.StampOf(path)
		if err == nil {
			stamp.Side = side
		}
	}
	return stamp, nil
}

// MayHold also allows a name that has only the start of the ID.
func (s *Store) MayHold(unit store.Unit, id string) bool {
	if strings.Contains(s.Spec.Files.Name(unit.Entry), id) {
		return true
	}
	start := s.Spec.Files.ProposedID(unit.Entry)
	return start != "" && strings.HasPrefix(id, start)
}

// Places returns the unit's file.
func (*Store) Places(unit store.Unit) []string { return []string{unit.File()} }

// WrittenBeside goes by the times of the files in the unit's directory.
func (*Store) WrittenBeside(unit store.Unit, since time.Time) (later []string) {
	own, _ := files.StampOf(unit.Path) // Any file is later than one that has gone.
	dir := filepath.Dir(unit.Path)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path := child(dir, entry.Name())
		if !adapter.IsJSONL(path) || path == unit.Path {
			continue
		}
		if stamp, err := files.StampOf(path); err == nil && stamp.Modified > max(own.Modified, since.UnixNano()) {
			later = append(later, path)
		}
	}
	return later
}

// Supersedes reports whether a file continues another, is the plain form of it, or is the copy that the agent uses.
func (s *Store) Supersedes(unit, other store.Unit) bool {
	if s.Generation != nil {
		if order := cmp.Compare(s.Generation(unit.Entry), s.Generation(other.Entry)); order != 0 {
			return order > 0
		}
	}
	return adapter.IsPlainFormOf(unit.Entry, other.Entry) || s.isLeftBehind(other, unit)
}

// isLeftBehind reports whether a document is what remains of an older layout, out of which the agent has copied it.
// The copy has the same name, and the side file that the older layout lacks.
func (s *Store) isLeftBehind(document, copied store.Unit) bool {
	spec := &s.Spec.Files
	if !spec.IsDocument(document.Entry) || spec.Name(document.Entry) != spec.Name(copied.Entry) {
		return false
	}
	return files.Exists(spec.SidePath(copied.Entry)) && !files.Exists(spec.SidePath(document.Entry))
}
