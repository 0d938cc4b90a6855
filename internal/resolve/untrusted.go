package resolve

import (
	"os"
	"path/filepath"
	"slices"

	"ompkit/internal/session"
	"ompkit/internal/store"
)

// maxUntrustedNames bounds the search, because an untrusted directory can hold whole checkouts.
// Past this many names the answer is "no such session", which refuses just as firmly.
const maxUntrustedNames = 200_000

// namesUntrusted reports whether ref matches the name of an untrusted file. No such file is opened.
func (r *Resolver) namesUntrusted(ref Reference) bool {
	isNamed := func(row Reference) bool { return abbreviates(session.Fold(ref.ID), session.Fold(row.ID)) }
	if slices.ContainsFunc(r.pipedUntrusted, isNamed) {
		return true
	}
	if r.untrustedNames == nil {
		r.untrustedNames = r.listUntrusted()
	}
	return slices.ContainsFunc(r.untrustedNames, func(name string) bool { return r.fileNameMatches(name, ref) })
}

// listUntrusted returns the names of the untrusted files. It never returns nil, which means "not listed yet".
func (r *Resolver) listUntrusted() []string {
	names := []string{}
	dirs := slices.Clone(r.Catalog.Set.Trust.Untrusted())
	for _, root := range r.Catalog.Set.Roots {
		if root.Untrusted {
			dirs = append(dirs, root.Dir)
		}
	}
	for _, skip := range r.Catalog.Skipped {
		if skip.Kind == store.Untrusted {
			// The path may be that of a file or of a directory.
			names = append(names, skip.Path)
			dirs = append(dirs, skip.Path)
		}
	}
	return appendNamesBelow(names, dirs)
}

// appendNamesBelow adds the names of the files below dirs. It goes breadth first, since sessions lie near the top.
func appendNamesBelow(names, dirs []string) []string {
	visited := map[string]bool{}
	seen := 0
	for len(dirs) > 0 && seen < maxUntrustedNames {
		dir := dirs[0]
		dirs = dirs[1:]
		if visited[dir] {
			continue
		}
		visited[dir] = true
		entries, _ := os.ReadDir(dir)
		seen += len(entries)
		for _, entry := range entries {
			name := entry.Name()
			switch {
			case !entry.IsDir():
				names = append(names, name)
			case name != ".git" && name != "node_modules":
				dirs = append(dirs, filepath.Join(dir, name))
			}
		}
	}
	return names
}
