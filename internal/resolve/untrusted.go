package resolve

import (
	"os"
	"path/filepath"
	"slices"

	"ompkit/internal/session"
	"ompkit/internal/store"
)

// An untrusted directory can hold whole checkouts. Past this many names the
// answer is "no such session", which refuses just as firmly.
const maxUntrustedNames = 200_000

// namesUntrusted reports whether ref matches the name of an untrusted file. No such file is opened.
func (r *Resolver) namesUntrusted(ref Reference) bool {
	if slices.ContainsFunc(r.pipedUntrusted, func(row Reference) bool { return abbreviates(session.Fold(ref.ID), session.Fold(row.ID)) }) {
		return true
	}
	if r.untrustedNames == nil {
		r.untrustedNames = r.listUntrusted()
	}
	return slices.ContainsFunc(r.untrustedNames, func(name string) bool { return r.fileNames(name, ref) })
}

// listUntrusted goes breadth first, since sessions lie near the top.
func (r *Resolver) listUntrusted() []string {
	names, dirs := []string{}, slices.Clone(r.Catalog.Set.Trust.Untrusted())
	for _, root := range r.Catalog.Set.Roots {
		if root.Untrusted {
			dirs = append(dirs, root.Dir)
		}
	}
	for _, skip := range r.Catalog.Skipped {
		if skip.Kind == store.Untrusted {
			names, dirs = append(names, skip.Path), append(dirs, skip.Path)
		}
	}
	visited := map[string]bool{}
	for seen := 0; len(dirs) > 0 && seen < maxUntrustedNames; dirs = dirs[1:] {
		if visited[dirs[0]] {
			continue
		}
		visited[dirs[0]] = true
		entries, _ := os.ReadDir(dirs[0])
		seen += len(entries)
		for _, entry := range entries {
			switch name := entry.Name(); {
			case !entry.IsDir():
				names = append(names, name)
			case name != ".git" && name != "node_modules":
				dirs = append(dirs, filepath.Join(dirs[0], name))
			}
		}
	}
	return names
}
