package omp

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ompkit/internal/adapter"
	"ompkit/internal/roots"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/files"
)

// maxBreadcrumb is more bytes than the two paths in a breadcrumb can take.
const maxBreadcrumb = 16 << 10

// breadcrumbDirs returns where an account's OMP may note the session that it has made on each terminal.
func breadcrumbDirs(env environ.Env, account roots.Account) []string {
	const name = "terminal-sessions"
	dirs := []string{filepath.Join(account.Dir, name)}
	if state := defaultLayout(env).withProfile(account.Profile).xdg(env.Get(stateHomeVar)); state != "" {
		dirs = append(dirs, filepath.Join(state, name))
	}
	return dirs
}

// parseBreadcrumb returns the file on a breadcrumb's second line, which need not exist yet, and the ID in its name.
func parseBreadcrumb(text string) (file, id string) {
	lines := strings.Split(text, "\n")
	if len(lines) < 3 || !filepath.IsAbs(lines[1]) {
		return "", ""
	}
	_, id, _ = strings.Cut(adapter.Stem(lines[1]), "_")
	return lines[1], id
}

// breadcrumbName returns the name of a terminal's breadcrumb, such as pts-3 for /dev/pts/3.
func breadcrumbName(terminal string) string {
	return strings.ReplaceAll(strings.TrimPrefix(terminal, "/dev/"), "/", "-")
}

// breadcrumbs reads the breadcrumbs of all the accounts in a set of roots.
type breadcrumbs struct {
	// dirs are those of allDirs that exist.
	dirs, allDirs []string
	trust         roots.Trust
}

func breadcrumbsIn(set *roots.Set) breadcrumbs {
	b := breadcrumbs{trust: set.Trust}
	for _, root := range set.Readable(Name) {
		for _, dir := range breadcrumbDirs(set.Env, root.Account) {
			if !slices.Contains(b.allDirs, dir) {
				b.allDirs = append(b.allDirs, dir)
			}
		}
	}
	b.dirs = slices.DeleteFunc(slices.Clone(b.allDirs), func(dir string) bool { return !files.Exists(dir) })
	return b
}

// breadcrumb is what an OMP has noted of the session that it has opened on a terminal.
type breadcrumb struct {
	// file is canonical.
	file, id, cwd string
	written       time.Time
}

// openSince is lastSince, unless that breadcrumb's session has been closed.
func (b breadcrumbs) openSince(terminal string, since time.Time) (open breadcrumb) {
	for _, crumb := range b.allSince(terminal, since) {
		if !b.closedSince(crumb.file, crumb.written) {
			open = crumb
		}
	}
	return open
}

// lastSince returns the last breadcrumb that was left on a terminal after some time, or the zero one.
func (b breadcrumbs) lastSince(terminal string, since time.Time) breadcrumb {
	all := b.allSince(terminal, since)
	if all == nil {
		return breadcrumb{}
	}
	return all[len(all)-1]
}

// allSince returns in order the breadcrumbs that the accounts have for a terminal, from after some time.
func (b breadcrumbs) allSince(terminal string, since time.Time) (all []breadcrumb) {
	for _, dir := range b.dirs {
		path := filepath.Join(dir, breadcrumbName(terminal))
		info, err := os.Stat(path)
		if err != nil || !info.ModTime().After(since) {
			continue
		}
		text, _ := b.trust.ReadText(path, maxBreadcrumb)
		if file, id := parseBreadcrumb(text); file != "" {
			cwd, _, _ := strings.Cut(text, "\n")
			all = append(all, breadcrumb{file: files.Canonical(file), id: id, cwd: cwd, written: info.ModTime()})
		}
	}
	slices.SortFunc(all, func(a, b breadcrumb) int { return a.written.Compare(b.written) })
	return all
}

// closedSince reports whether a session's last record says that its OMP has ended after some time.
// That is how the breadcrumb of a second OMP is known, which was run on the terminal while the first was suspended.
func (b breadcrumbs) closedSince(path string, since time.Time) bool {
	path, err := b.trust.Admit(path)
	if err != nil {
		return false
	}
	return exitSince(path, since).Exists()
}
