// Package files compares paths and opens files that other programs own.
package files

import (
	"os"
	"path/filepath"
	"strings"
)

// Within reports whether path is dir or lies below it. Both must be clean.
// It compares by component, so /w/app-old is not within /w/app.
func Within(dir, path string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || rest[0] == '/' || dir == "/")
}

// Canonical resolves the symlinks in an absolute path. Components that do not
// exist are kept as written, below their nearest ancestor that does.
func Canonical(path string) string {
	hops := 40 // Linux follows this many symlinks in one path.
	return canonical(path, &hops)
}

func canonical(path string, hops *int) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	// filepath.Dir will not do, since it would cancel a ".." against a symlink.
	parent, name := filepath.Split(strings.TrimRight(path, "/"))
	if parent == "" {
		return path
	}
	parent = canonical(parent, hops)
	path = filepath.Join(parent, name)
	// A file that is created through a dangling symlink appears at its target.
	if target, err := os.Readlink(path); err == nil && *hops > 0 {
		*hops--
		if !filepath.IsAbs(target) {
			target = parent + "/" + target
		}
		return canonical(target, hops)
	}
	return path
}
