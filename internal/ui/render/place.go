package render

import (
	"path/filepath"
	"strings"

	"ompkit/internal/session"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/printable"
	"ompkit/internal/sys/repo"
)

// place returns a session's directory from the name of its checkout on, such as shop/sub, or else in full.
func (v View) place(row session.Row) string {
	top := row.Place.Worktree
	// A repository of dot files takes in the whole home, and says nothing about a directory in it.
	if top == "" || files.Within(top, v.Home) || !files.Within(top, row.Place.Path) {
		return printable.Tilde(row.Dir(), v.Home)
	}
	return checkoutName(row.Place) + row.Place.Path[len(top):]
}

// checkoutName returns the name of a working tree. That of a linked one says which repository it is of, as in shop@fix.
func checkoutName(place *repo.Place) string {
	name := filepath.Base(place.Worktree)
	if place.Worktree == place.Repo {
		return name
	}
	project := filepath.Base(place.Repo)
	// A bare repository is by custom either shop.git or shop/.bare.
	if project == ".bare" {
		project = filepath.Base(filepath.Dir(place.Repo))
	}
	project = strings.TrimSuffix(project, ".git")
	switch {
	case name == project:
		// Some tools make each worktree under the repository's own name, in a directory of its own.
		return project + "@" + filepath.Base(filepath.Dir(place.Worktree))
	case strings.HasPrefix(name, project):
		return name
	}
	return project + "@" + name
}

// cutPath shortens a printable path to a width. It drops the names after the first, as in shop/…/sub.
// If the first and the last are still too long, it cuts into them.
func cutPath(path string, width int) string {
	if printable.Width(path) <= width {
		return path
	}
	const dropped = "/" + printable.Ellipsis + "/"
	first, end, found := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	if !found {
		return printable.Cut(path, width, false)
	}
	if strings.HasPrefix(path, "/") {
		first = "/" + first
	}
	joint := "/"
	for strings.Contains(end, "/") && printable.Width(first+joint+end) > width {
		_, end, _ = strings.Cut(end, "/")
		joint = dropped
	}

	const minName = 3
	room := width - printable.Width(joint)
	if room < 2*minName {
		return printable.Cut(path, width, true)
	}
	first = printable.Cut(first, max(room-printable.Width(end), room/2), false)
	return first + joint + printable.Cut(end, room-printable.Width(first), true)
}
