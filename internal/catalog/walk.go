package catalog

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"ompkit/internal/adapter"
	"ompkit/internal/roots"
	"ompkit/internal/sys/files"
)

// sighting is one way to a file that may hold a session.
type sighting struct {
	via      *roots.Root
	path     string // canonical
	entry    string // the path in its directory, which may be a symlink
	linked   bool   // a symlink was followed somewhere below the root
	archived bool
}

// findings are what a walk of one root turns up.
type findings struct {
	seen    []sighting
	dirs    []string // canonical, each before those in it
	skipped []Skip
}

// walk is one point in the enumeration of a root. It opens directories and never files.
type walk struct {
	*findings
	root     *roots.Root
	spec     *adapter.Files
	trust    *roots.Trust
	linked   bool
	archived bool
}

// Survey returns the names under which a root may hold sessions, and the
// directories in which more could appear. It reads no file.
func Survey(root *roots.Root, spec *adapter.Files, trust *roots.Trust) (entries, dirs []string) {
	var found findings
	walk{findings: &found, root: root, spec: spec, trust: trust}.start()
	for _, seen := range found.seen {
		entries = append(entries, seen.entry)
	}
	return entries, found.dirs
}

func (w walk) start() {
	root := w.root
	if root.Unreadable {
		w.skip(root.Dir, Unlisted, root.Excluded)
	}
	if root.Excluded != "" {
		return
	}
	// A default root is often absent. One that the user named should be there.
	if root.Origin == roots.FromConfig || root.Origin == roots.FromFlag {
		if _, err := os.Stat(root.Dir); files.Missing(err) && (root.Home == "" || !files.Exists(root.Home)) {
			w.skip(root.Dir, Unusable, files.Cause(err))
			return
		}
	}
	switch {
	case root.Home != "":
		w.descend(root.Home, split(w.spec.Sessions))
		w.archived = true
		w.descend(root.Home, split(w.spec.Archived))
		w.skipped = slices.Compact(w.skipped) // Both walks meet a home that cannot be listed.
	case files.Exists(root.Dir + ".jsonl"): // a session's own directory
		w.exclude(root.Dir, Subagent)
	case root.Only == nil:
		w.descend(root.Dir, [][]string{{"*.jsonl"}})
	default:
		for _, name := range root.Only {
			entry := child(root.Dir, name)
			info, err := os.Lstat(entry)
			if err == nil {
				w.visit(entry, info.Mode().Type(), [][]string{{name}})
			} else if !files.Missing(err) {
				w.skip(entry, Unreadable, files.Cause(err))
			}
		}
	}
}

func split(globs []string) [][]string {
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
	w.dirs = append(w.dirs, dir)
	entries, err := os.ReadDir(dir)
	if err != nil && !files.Missing(err) {
		w.skip(dir, Unlisted, files.Cause(err))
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

func (w walk) visit(entry string, kind fs.FileMode, matched [][]string) {
	path, refuses := entry, w.trust.Refuses
	switch {
	case kind.IsRegular():
		refuses = w.trust.RefusesFile
	case kind == fs.ModeSymlink:
		info, err := os.Stat(entry)
		if err != nil {
			w.skip(entry, kindOfBrokenLink(entry, err), files.Cause(err))
			return
		}
		path, kind, w.linked = files.Canonical(entry), info.Mode().Type(), true
	}

	var deeper [][]string
	for _, pattern := range matched {
		if len(pattern) > 1 {
			deeper = append(deeper, pattern[1:])
		}
	}
	switch {
	case refuses(path):
		w.exclude(entry, Untrusted)
	case kind.IsDir() && len(deeper) > 0:
		w.descend(path, deeper)
	case len(deeper) == len(matched): // a file where the globs want a directory
	case !kind.IsRegular():
		w.skip(entry, Unusable, files.ErrNotRegular.Error())
	case slices.ContainsFunc(w.spec.Subagents, func(glob string) bool { return match(glob, filepath.Base(entry)) }):
		w.exclude(entry, Subagent)
	default:
		w.seen = append(w.seen, sighting{via: w.root, path: path, entry: entry, linked: w.linked, archived: w.archived})
	}
}

// kindOfBrokenLink says what a symlink that cannot be followed may hide.
func kindOfBrokenLink(entry string, err error) SkipKind {
	switch {
	case files.Missing(err) || errors.Is(err, syscall.ELOOP):
		return Unusable
	case adapter.IsJSONL(entry):
		return Unreadable
	}
	return Unlisted
}

func (w walk) skip(path string, kind SkipKind, reason string) {
	w.skipped = append(w.skipped, Skip{Root: w.root, Path: path, Reason: reason, Kind: kind})
}

func (w walk) exclude(path string, kind SkipKind) {
	w.skipped = append(w.skipped, leftOut(w.root, path, kind))
}

// match reports whether a name fits one component of a glob. As in a shell, a
// wildcard passes over dot files, which here are locks and half-made copies.
func match(glob, name string) bool {
	if name[0] == '.' && glob[0] != '.' {
		return false
	}
	// filepath.Match tries every position for a "*", at a tenth of a cached listing's time.
	if prefix, suffix, found := strings.Cut(glob, "*"); found && !strings.ContainsAny(prefix+suffix, `*?[\`) {
		return len(name) >= len(prefix)+len(suffix) && strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix)
	}
	ok, _ := filepath.Match(glob, name) // the adapter has checked its globs
	return ok
}

// child is filepath.Join for a clean directory and a name, without the cost of cleaning again.
func child(dir, name string) string { return strings.TrimSuffix(dir, "/") + "/" + name }
