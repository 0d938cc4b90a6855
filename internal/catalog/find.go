package catalog

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ompkit/internal/agent"
	"ompkit/internal/files"
	"ompkit/internal/roots"
)

const subagentReason = "a sub-agent's transcript"

// file is one file that may hold a session, however many ways lead to it.
type file struct {
	agent agent.Agent
	path  string // canonical
	sighting
	others []*roots.Root // further roots that reach it

	known record
	err   error
}

// sighting is one way to a file.
type sighting struct {
	via      *roots.Root
	entry    string // the path in its directory, which may be a symlink
	linked   bool   // a symlink was followed somewhere below the root
	archived bool
}

// finder enumerates roots. It opens directories and never files.
type finder struct {
	set     *roots.Set
	files   []*file
	skipped []Skip
	byPath  map[fileKey]*file
}

type fileKey struct{ provider, path string }

func find(set *roots.Set, agents map[string]agent.Agent) *finder {
	f := &finder{set: set, byPath: map[fileKey]*file{}}
	for _, root := range set.Roots {
		if root.Excluded == "" {
			walk{finder: f, agent: agents[root.Provider], root: root}.start()
		}
	}
	return f
}

// walk is the finder at one point in one root.
type walk struct {
	*finder
	agent    agent.Agent
	root     *roots.Root
	linked   bool
	archived bool
}

func (w walk) start() {
	root := w.root
	// A default root is often absent. One that the user named should be there.
	if root.Origin == roots.FromConfig || root.Origin == roots.FromFlag {
		if _, err := os.Stat(root.Dir); err != nil && (root.Home == "" || !files.Exists(root.Home)) {
			w.skip(root.Dir, files.Cause(err))
			return
		}
	}
	switch {
	case root.Home != "":
		spec := &w.agent.Adapter().Files
		w.descend(root.Home, split(spec.Sessions))
		w.archived = true
		w.descend(root.Home, split(spec.Archived))
	case files.Exists(root.Dir + ".jsonl"): // a session's own directory
		w.exclude(root.Dir, subagentReason)
	case root.Only == nil:
		w.descend(root.Dir, [][]string{{"*.jsonl"}})
	default:
		for _, name := range root.Only {
			w.visitNamed(root.Dir, name, [][]string{{name}})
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
	entries, err := os.ReadDir(dir)
	if err != nil && !files.Missing(err) {
		w.skip(dir, files.Cause(err))
	}
	var matched [][]string
	for _, entry := range entries {
		name := entry.Name()
		matched = matched[:0]
		for _, pattern := range patterns {
			// As in a shell, a wildcard passes over dot files: they are locks and half-made copies.
			if ok, _ := filepath.Match(pattern[0], name); ok && (name[0] != '.' || pattern[0][0] == '.') {
				matched = append(matched, pattern)
			}
		}
		if len(matched) > 0 {
			w.visit(child(dir, name), entry.Type(), matched)
		}
	}
}

func (w walk) visitNamed(dir, name string, matched [][]string) {
	if info, err := os.Lstat(child(dir, name)); err != nil {
		w.skip(child(dir, name), files.Cause(err))
	} else {
		w.visit(child(dir, name), info.Mode().Type(), matched)
	}
}

func (w walk) visit(entry string, kind fs.FileMode, matched [][]string) {
	path := entry
	if kind == fs.ModeSymlink {
		info, err := os.Stat(entry)
		if err != nil {
			w.skip(entry, files.Cause(err))
			return
		}
		path, kind, w.linked = files.Canonical(entry), info.Mode().Type(), true
	}
	if w.set.Trust.Refuses(path) {
		w.exclude(entry, roots.NotResumable)
		return
	}

	var deeper [][]string
	for _, pattern := range matched {
		if len(pattern) > 1 {
			deeper = append(deeper, pattern[1:])
		}
	}
	switch {
	case kind.IsDir() && len(deeper) > 0:
		w.descend(path, deeper)
	case len(deeper) == len(matched): // a file where the globs want a directory
	case !kind.IsRegular():
		w.skip(entry, files.ErrNotRegular.Error())
	case matchesAny(w.agent.Adapter().Files.Subagents, filepath.Base(entry)):
		w.exclude(entry, subagentReason)
	default:
		w.add(path, sighting{via: w.root, entry: entry, linked: w.linked, archived: w.archived})
	}
}

func (w walk) add(path string, seen sighting) {
	key := fileKey{w.root.Provider, path}
	f := w.byPath[key]
	if f == nil {
		f = &file{agent: w.agent, path: path, sighting: seen}
		w.byPath[key], w.files = f, append(w.files, f)
		return
	}
	if w.prefer(seen, f.sighting) {
		seen, f.sighting = f.sighting, seen
		f.others = slices.Insert(f.others, 0, seen.via)
	} else {
		f.others = append(f.others, seen.via)
	}
}

// prefer reports whether a later sighting should own a file: the root that was
// asked for does, and then the one in which the file really lies.
func (f *finder) prefer(later, earlier sighting) bool {
	if wanted := f.set.Selector.Admits(later.via); wanted != f.set.Selector.Admits(earlier.via) {
		return wanted
	}
	return earlier.linked && !later.linked && later.via.Home != ""
}

func (w walk) skip(path, reason string) {
	w.skipped = append(w.skipped, Skip{Root: w.root, Path: path, Reason: reason})
}

func (w walk) exclude(path, reason string) {
	w.skipped = append(w.skipped, Skip{Root: w.root, Path: path, Reason: reason, OnPurpose: true})
}

// child is filepath.Join for a clean directory and a name, without the cost of cleaning again.
func child(dir, name string) string { return strings.TrimSuffix(dir, "/") + "/" + name }

func matchesAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		ok, _ := filepath.Match(glob, name)
		return ok
	})
}
