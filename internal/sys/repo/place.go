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

// A directory is in one of these states.
const (
	// Unknown means that the directory was not recorded, may not be looked at, or is on a mount that does not answer.
	Unknown State = iota
	Present
	Missing
)

// Place is a directory and the checkout around it.
type Place struct {
	// Path is the directory, with symlinks resolved as far as it exists.
	Path  string
	State State
	// Repo is the main checkout or the bare repository.
	Repo     string
	Worktree string
	// GitDir is the git directory that all worktrees of one repository share.
	GitDir string
}

// SameRepo reports whether both places are in one repository.
func (p *Place) SameRepo(other *Place) bool { return p.GitDir != "" && p.GitDir == other.GitDir }

const maxPointerFile = 8 << 10

// examine returns the place of one entry in a directory whose place is known.
func (l *Locator) examine(parent *Place, name string) *Place {
	place := *parent // Even a directory that is gone keeps its nearest ancestor's repository.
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
	gitDir := l.gitDirOf(place.Path)
	if gitDir == "" {
		// A checkout's own git directory looks like a bare repository, but is not one.
		if place.Path != place.GitDir && l.has(place.Path, "HEAD") && l.has(place.Path, "objects") {
			place.Repo = place.Path
			place.Worktree = ""
			place.GitDir = place.Path
		}
		return
	}
	place.Worktree = place.Path
	// Only a linked worktree has the file commondir, which names the repository's git directory.
	common := l.follow(gitDir, "commondir", "")
	if common == "" {
		place.Repo = place.Path
		place.GitDir = gitDir
		return
	}
	place.Repo = common
	place.GitDir = common
	if filepath.Base(common) == ".git" {
		place.Repo = filepath.Dir(common)
	}
}

// gitDirOf returns the git directory of the working tree whose top is dir, or "" if dir is no such top.
func (l *Locator) gitDirOf(dir string) string {
	path := filepath.Join(dir, ".git")
	info, err := l.Lstat(path)
	switch {
	case err != nil:
		return ""
	case info.IsDir():
		return path
	case l.has(path, "HEAD"): // Here .git is a symlink to the directory.
		return files.Canonical(path)
	}
	return l.follow(dir, ".git", "gitdir:")
}

// follow returns the canonical path that one of git's pointer files names, or "".
func (l *Locator) follow(dir, name, prefix string) string {
	text, err := l.ReadText(filepath.Join(dir, name), maxPointerFile)
	if err != nil {
		return ""
	}
	target, ok := strings.CutPrefix(text, prefix)
	target = strings.TrimSpace(target)
	if !ok || target == "" {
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
