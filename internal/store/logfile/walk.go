package logfile

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"ompkit/internal/adapter"
	"ompkit/internal/roots"
	"ompkit/internal/store"
	"ompkit/internal/sys/files"
)

// walk is one point in the enumeration of a root. It opens directories and never files.
// Its methods take it by value, so that linked and archived hold only for what lies below that point.
type walk struct {
	*store.Found
	root     *roots.Root
	spec     *adapter.Files
	trust    *roots.Trust
	linked   bool
	archived bool
	// only, if it is not nil, is the rest of the one path that the walk follows, in which "*" is any name.
	only []string
}

// Find returns the files that the adapter's globs match in a home, or those that lie in a session directory.
func (s *Store) Find(root *roots.Root, trust *roots.Trust) (found store.Found) {
	w := walk{Found: &found, root: root, spec: &s.Spec.Files, trust: trust}
	w.start()
	found.Index = s.indexOf(root)
	return found
}

// FindAt goes the way of Find, but only along one path, which starts with the root's canonical directory.
func (s *Store) FindAt(root *roots.Root, path string, trust *roots.Trust) (found store.Found) {
	if below, isBelow := strings.CutPrefix(path, child(cmp.Or(root.Home, root.Dir), "")); isBelow {
		w := walk{Found: &found, root: root, spec: &s.Spec.Files, trust: trust, only: strings.Split(below, "/")}
		w.start()
	}
	return found
}

func (w walk) start() {
	root := w.root
	if root.Excluded != "" {
		return
	}
	// A default root is often absent. One that the user named should be there.
	if root.Origin == roots.FromConfig || root.Origin == roots.FromFlag {
		_, err := os.Stat(root.Dir)
		if files.Missing(err) && (root.Home == "" || !files.Exists(root.Home)) {
			w.skip(root.Dir, store.Unusable, files.Cause(err))
			return
		}
	}
	switch {
	case root.Home != "":
		w.descend(root.Home, splitGlobs(w.spec.Sessions))
		w.archived = true
		w.descend(root.Home, splitGlobs(w.spec.Archived))
		w.Skipped = slices.Compact(w.Skipped) // Both walks meet a home that cannot be listed.
	case files.Exists(adapter.OwnerOf(root.Dir)):
		// A directory that is named after a session's file holds that session's sub-agents.
		w.exclude(root.Dir, store.Subagent)
	case root.Only == nil:
		w.descend(root.Dir, [][]string{{"*.jsonl"}})
	default:
		for _, name := range root.Only {
			if w.only == nil || slices.Equal(w.only, []string{name}) {
				w.visitNamed(name)
			}
		}
	}
}

// visitNamed visits one name in the root's directory, if it is there.
func (w walk) visitNamed(name string) {
	entry := child(w.root.Dir, name)
	info, err := os.Lstat(entry)
	if err == nil {
		w.visit(entry, info.Mode().Type(), [][]string{{name}})
	} else if !files.Missing(err) {
		w.skip(entry, store.Unreadable, files.Cause(err))
	}
}

// splitGlobs returns the components of each glob.
func splitGlobs(globs []string) [][]string {
	patterns := make([][]string, len(globs))
	for i, glob := range globs {
		patterns[i] = strings.Split(glob, "/")
	}
	return patterns
}

// descend matches the entries of a canonical directory against the first component of each pattern.
func (w walk) descend(dir string, patterns [][]string) {
	if len(patterns) == 0 {
		return
	}
	w.Dirs = append(w.Dirs, dir)
	entries, err := w.entries(dir)
	if len(w.only) > 0 {
		w.only = w.only[1:]
	}
	if err != nil && !files.Missing(err) {
		w.skip(dir, store.Unlisted, files.Cause(err))
	}
	var matched [][]string
	for _, entry := range entries {
		matched = matched[:0]
		for _, pattern := range patterns {
			if match(pattern[0], entry.Name()) {
				matched = append(matched, pattern)
			}
		}
		if len(matched) > 0 {
			w.visit(child(dir, entry.Name()), entry.Type(), matched)
		}
	}
}

// entries returns those of a directory's entries that the walk is to look at.
func (w walk) entries(dir string) ([]fs.DirEntry, error) {
	switch {
	case w.only == nil || len(w.only) > 0 && w.only[0] == "*":
		return os.ReadDir(dir)
	case len(w.only) == 0 || !filepath.IsLocal(w.only[0]):
		return nil, nil
	}
	info, err := os.Lstat(child(dir, w.only[0]))
	if err != nil {
		return nil, err
	}
	return []fs.DirEntry{fs.FileInfoToDirEntry(info)}, nil
}

// visit takes, skips or descends into an entry whose name fits the first component of each matched pattern.
func (w walk) visit(entry string, kind fs.FileMode, matched [][]string) {
	path := entry
	refuses := w.trust.Refuses
	switch {
	case kind.IsRegular():
		refuses = w.trust.RefusesFile
	case kind == fs.ModeSymlink:
		info, err := os.Stat(entry)
		if err != nil {
			w.skip(entry, kindOfBrokenLink(entry, err), files.Cause(err))
			return
		}
		path = files.Canonical(entry)
		kind = info.Mode().Type()
		w.linked = true
	}

	var deeper [][]string
	for _, pattern := range matched {
		if len(pattern) > 1 {
			deeper = append(deeper, pattern[1:])
		}
	}
	switch {
	case refuses(path):
		w.exclude(entry, store.Untrusted)
	case kind.IsDir() && len(deeper) > 0:
		w.descend(path, deeper)
	case len(deeper) == len(matched):
		// The entry is a file where every glob wants a directory.
	case !kind.IsRegular():
		w.skip(entry, store.Unusable, files.ErrNotRegular.Error())
	case w.isSubagent(entry):
		w.exclude(entry, store.Subagent)
	default:
		w.Units = append(w.Units, store.Unit{Path: path, Entry: entry, Linked: w.linked, Archived: w.archived})
	}
}

// isSubagent reports whether a file's name marks it as a sub-agent's transcript.
func (w walk) isSubagent(entry string) bool {
	return slices.ContainsFunc(w.spec.Subagents, func(glob string) bool { return match(glob, filepath.Base(entry)) })
}

// kindOfBrokenLink says what a symlink that cannot be followed may hide.
func kindOfBrokenLink(entry string, err error) store.SkipKind {
	switch {
	case files.Missing(err) || errors.Is(err, syscall.ELOOP):
		return store.Unusable
	case adapter.IsJSONL(entry):
		return store.Unreadable
	}
	return store.Unlisted
}

func (w walk) skip(path string, kind store.SkipKind, reason string) {
	w.Skipped = append(w.Skipped, store.Skip{Root: w.root, Path: path, Reason: reason, Kind: kind})
}

func (w walk) exclude(path string, kind store.SkipKind) {
	w.Skipped = append(w.Skipped, store.LeftOut(w.root, path, kind))
}

// match reports whether a name fits one component of a glob. As in a shell, a
// wildcard passes over dot files, which here are locks and half-made copies.
func match(glob, name string) bool {
	if name[0] == '.' && glob[0] != '.' {
		return false
	}
	if strings.ContainsAny(glob, `?[\`) {
		ok, _ := filepath.Match(glob, name) // The adapter has checked its globs.
		return ok
	}
	return matchStars(glob, name)
}

// matchStars is filepath.Match for a glob whose only wildcards are stars.
// That tries every position for each, at a tenth of a cached listing's time.
func matchStars(glob, name string) bool {
	piece, glob, more := strings.Cut(glob, "*")
	if !more {
		return name == piece
	}
	name, found := strings.CutPrefix(name, piece)
	for found {
		piece, glob, more = strings.Cut(glob, "*")
		if !more {
			return strings.HasSuffix(name, piece)
		}
		_, name, found = strings.Cut(name, piece)
	}
	return false
}

// child is filepath.Join for a clean directory and a name, without the cost of cleaning again.
func child(dir, name string) string { return strings.TrimSuffix(dir, "/") + "/" + name }
