package omp

import (
	"path/filepath"
	"strings"

	"ompkit/internal/adapter"
	"ompkit/internal/environ"
	"ompkit/internal/roots"
)

// BreadcrumbDirs returns where an account's OMP may note the session that it has made on each terminal.
func BreadcrumbDirs(env environ.Env, account roots.Account) []string {
	const name = "terminal-sessions"
	dirs := []string{filepath.Join(account.Dir, name)}
	if state := defaultLayout(env).withProfile(account.Profile).xdg(env.Get(stateHomeVar)); state != "" {
		dirs = append(dirs, filepath.Join(state, name))
	}
	return dirs
}

// ReadBreadcrumb returns the file on a breadcrumb's second line, which need not exist yet, and the ID in its name.
func ReadBreadcrumb(text string) (file, id string) {
	lines := strings.Split(text, "\n")
	if len(lines) < 3 || !filepath.IsAbs(lines[1]) {
		return "", ""
	}
	_, id, _ = strings.Cut(adapter.Stem(lines[1]), "_")
	return lines[1], id
}
