// Package repo finds the repository and working tree that hold a directory,
// by looking at the files that git leaves and without running it.
package repo

import (
	"io/fs"
	"path/filepath"
	"strings"

	"ompkit/internal/sys/files"
)

// State says whether a directory is still there.
type State int

// The states of a directory.
const (
	Unknown State = iota // not recorded, not permitted, or on a mount that does not answer
	Present
	Missing
)

// Place is a directory and the checkout around it.
type Place struct {
	Path     string // with symlinks resolved, as far as it exists
	State    State
	Repo     string // the main checkout or bare repository
	Worktree string
	GitDir   string // shared by all worktrees of one repository
}

// SameRepo reports whether both places are in one repository.
func (p *Place) SameRepo(other *Place) bool { return p.GitDir != "" && p.GitDir == other.GitDir }

const maxPointerFile = 8 << 10

// examine returns the place of one entry in a directory whose place is known.
func (l *Locator) examine(parent *Place, name string) *Place {
	place := *parent // a directory that is gone keeps its nearest ancestor's repository
	place.Path = filepath.Join(parent.Path, name)
	if parent.State != Present {
		return &place
	}
	info, err := l.Lstat(place.Path)
	switch {
	case err != nil && !files.Missing(err):
		place.State = Unknown
	case err == nil && info.Mode()&fs.ModeSymlink != 0:
		if target, err := filepath.EvalSymlinks(place.Path); err == nil {
			return l.place(target)
		}
		place.State = Missing
	case err != nil || !info.IsDir():
		place.State = Missing
	default:
		l.findCheckout(&place)
	}
	return &place
}

// findCheckout updates a place if it is the top of a working tree or a bare repository.
func (l *Locator) findCheckout(place *Place) {
	if gitDir := l.gitDirOf(place.Path); gitDir != "" {
		place.Repo, place.Worktree, place.GitDir = place.Path, place.Path, gitDir
		if common := l.follow(gitDir, "commondir", ""); common != "" { // a linked worktree
			place.Repo, place.GitDir = common, common
			if filepath.Base(common) == ".git" {
				place.Repo = filepath.Dir(common)
			}
		}
	} else if place.Path != place.GitDir && l.has(place.Path, "HEAD") && l.has(place.Path, "objects") {
		place.Repo, place.Worktree, place.GitDir = place.Path, "", place.Path
	}
}

func (l *Locator) gitDirOf(dir string) string {
	path := filepath.Join(dir, ".git")
	info, err := l.Lstat(path)
	switch {
	case err != nil:
		return ""
	case info.IsDir():
		return path
	case l.has(path, "HEAD"): // a symlink to the directory
		return files.Canonical(path)
	}
	return l.follow(dir, ".git", "gitdir:")
}

// follow returns the canonical path that one of git's pointer files names, or "".
func (l *Locator) follow(dir, name, prefix string) string {
	text, err := l.ReadText(filepath.Join(dir, name), maxPointerFile)
	target, ok := strings.CutPrefix(text, prefix)
	if target = strings.TrimSpace(target); err != nil || !ok || target == "" {
		return ""
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(dir, target)
	}
	return files.Canonical(target)
}

func (l *Locator) has(dir, name string) bool {
	_, err := l.Lstat(filepath.Join(dir, name))
	return err == nil
}
