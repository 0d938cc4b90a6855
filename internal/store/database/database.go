// Package database is the store of an agent that keeps all its sessions in one SQLite file.
// Its adapter has the queries.
package database

import (
	"database/sql"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"ompkit/internal/adapter"
	"ompkit/internal/roots"
	"ompkit/internal/store"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/sqlite"
)

// Store is the database that an adapter describes.
type Store struct{ Spec *adapter.Adapter }

// At returns the database in a canonical file, with only the adapter's tables in reach.
func (s *Store) At(file string) sqlite.Database {
	return sqlite.Database{Path: file, Tables: s.Spec.Database.Tables}
}

// entryOf returns the name of a root's database. A root without a home is the database itself.
func (s *Store) entryOf(root *roots.Root) string {
	if root.Home == "" {
		return root.Dir
	}
	return filepath.Join(root.Home, s.Spec.Database.File)
}

// Find lists the root's database.
func (s *Store) Find(root *roots.Root, trust *roots.Trust) store.Found {
	return s.find(root, trust, func(file string) (store.Found, error) { return s.list(file, "") })
}

// FindAt asks only for the session that a path names.
func (s *Store) FindAt(root *roots.Root, path string, trust *roots.Trust) store.Found {
	return s.find(root, trust, func(file string) (store.Found, error) {
		if filepath.Dir(path) != file {
			return store.Found{}, nil
		}
		return s.list(file, filepath.Base(path))
	})
}

// find returns what list finds in a root's database, if that is there and may be opened.
func (s *Store) find(root *roots.Root, trust *roots.Trust, list func(file string) (store.Found, error)) store.Found {
	entry := s.entryOf(root)
	file := files.Canonical(entry)
	info, err := os.Stat(file)
	switch {
	case root.Excluded != "":
		return store.Found{}
	case trust.Refuses(file):
		return store.Found{Skipped: []store.Skip{store.LeftOut(root, entry, store.Untrusted)}}
	case files.Missing(err) && root.Origin == roots.FromConfig && !files.Exists(root.Home):
		return failed(root, root.Dir, store.Unusable, err)
	// An agent makes the file before it writes to it.
	case files.Missing(err), err == nil && info.Mode().IsRegular() && info.Size() == 0:
		return store.Found{Dirs: []string{file}}
	}
	found, err := list(file)
	if err != nil {
		found = failed(root, entry, store.Unqueried, err)
	}
	for i := range found.Skipped {
		found.Skipped[i].Root = root
	}
	for i := range found.Units {
		found.Units[i].Linked = file != entry
	}
	found.Shared = s.Places(store.Unit{Container: file})
	return found
}

func failed(root *roots.Root, path string, kind store.SkipKind, err error) store.Found {
	return store.Found{Skipped: []store.Skip{{Root: root, Path: path, Reason: files.Cause(err), Kind: kind}}}
}

// MayHold compares the whole ID.
func (*Store) MayHold(unit store.Unit, id string) bool { return idOf(unit) == id }

func idOf(unit store.Unit) string { return filepath.Base(unit.Path) }

// Places returns the database and its log.
func (s *Store) Places(unit store.Unit) []string {
	return []string{unit.Container, s.At(unit.Container).Log()}
}

// Stamp covers the database and its log, and so changes with any session.
func (s *Store) Stamp(unit store.Unit) (stamp store.Stamp, err error) {
	stamp.Side, _ = files.StampOf(s.At(unit.Container).Log()) // There is no log after a clean exit.
	stamp.File, err = files.StampOf(unit.Container)
	return stamp, err
}

// Read asks for the unit's row. Its title is as it was written, and may be a prompt.
func (s *Store) Read(unit store.Unit, _ store.Stamp, _ store.Searched, trust *roots.Trust) (store.Metadata, error) {
	found, err := s.ReadSubagent(unit, trust)
	found.Subagent = found.Parent != ""
	return found.Metadata, err
}

// ReadSubagent asks for the unit's row.
func (s *Store) ReadSubagent(unit store.Unit, _ *roots.Trust) (store.SubagentMetadata, error) {
	if unit.Listed != nil {
		return unit.Listed.SubagentMetadata, nil
	}
	found, err := s.list(unit.Container, idOf(unit))
	if err != nil {
		return store.SubagentMetadata{}, err
	}
	all := slices.Concat(found.Units, found.Subagents)
	if len(all) == 0 {
		return store.SubagentMetadata{}, fs.ErrNotExist
	}
	return all[0].Listed.SubagentMetadata, nil
}

// WrittenBeside goes by the times of the sessions that have the unit's directory.
func (s *Store) WrittenBeside(unit store.Unit, since time.Time) (later []string) {
	const condition = "id <> :id AND parent IS NULL AND cwd = :cwd AND updated > :since"
	own, err := s.ReadSubagent(unit, nil)
	if err != nil {
		return nil
	}
	found, _ := s.listWhere(unit.Container, condition, // If nothing can be read, neither can the unit's own state.
		sql.Named("id", own.ID), sql.Named("cwd", own.Cwd), sql.Named("since", max(own.Updated, since.UnixMilli())))
	for _, other := range found.Units {
		later = append(later, other.Path)
	}
	return later
}

// FindSubagents finds none, since Find has set them all aside.
func (*Store) FindSubagents(*roots.Root, store.Unit, string, *roots.Trust) store.Found {
	return store.Found{}
}

// Titles returns none, since each is in its session's row.
func (*Store) Titles(*roots.Root, *roots.Trust) (map[string]string, *store.Skip) { return nil, nil }

// Retentions returns none, since an adapter with a database can describe no clean-up.
func (*Store) Retentions(*roots.Root, func() []string, *roots.Trust) store.Retentions {
	return store.Retentions{}
}

// Supersedes is always false, since an ID names one row.
func (*Store) Supersedes(_, _ store.Unit) bool { return false }
