// Package files compares paths and opens files that other programs own.
package files

import (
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
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	// Split rather than Dir, which would cancel a ".." against a symlink.
	parent, name := filepath.Split(strings.TrimRight(path, "/"))
	if parent == "" {
		return path
	}
	return filepath.Join(Canonical(parent), name)
}
