package search

import (
	"path/filepath"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"ompkit/internal/adapter"
	"ompkit/internal/session"
	"ompkit/internal/session/event"
	"ompkit/internal/sys/files"
)

// Path is the Query for the edits to a file, or to anything below a directory.
//
// It never looks a recorded path up, as that may be gone or on a mount that hangs. The
// one symlink that it sees through is in the session's directory, which a listing has resolved.
type Path struct {
	// Forms are the absolute path as it was given, and with its symlinks resolved.
	Forms []string
	// Home is what a recorded "~" stands for.
	Home string
	// Resolved returns the canonical form of a session's directory. It is called concurrently.
	Resolved func(dir string) string
}

func (p Path) pick(of *session.Session, e *event.Event) bool {
	e.Changes = slices.DeleteFunc(e.Changes, func(change event.Change) bool {
		return !p.covers(change.Path, of) && !p.covers(change.From, of)
	})
	return len(e.Changes) > 0
}

// covers reports whether a path that a session has recorded is the one looked for, or lies below it.
func (p Path) covers(recorded string, of *session.Session) bool {
	if rest, inHome := strings.CutPrefix(recorded, "~/"); inHome {
		recorded = filepath.Join(p.Home, rest)
	}
	if p.contains(recorded) {
		return true
	}
	relative, err := filepath.Rel(of.Cwd, recorded)
	return err == nil && filepath.IsLocal(relative) && p.contains(filepath.Join(p.Resolved(of.Cwd), relative))
}

func (p Path) contains(path string) bool {
	isAbove := func(form string) bool { return files.Within(form, path) }
	return filepath.IsAbs(path) && slices.ContainsFunc(p.Forms, isAbove)
}

// required passes a file that has the last name in the path.
func (p Path) required(*adapter.Adapter) []*prefilter {
	var names []string
	for _, form := range p.Forms {
		names = append(names, "("+regexp.QuoteMeta(filepath.Base(form))+")")
	}
	tree, err := syntax.Parse(strings.Join(names, "|"), syntax.Perl)
	if err != nil {
		return nil // The name is not valid UTF-8.
	}
	return newPrefilter(tree, "", nil).alone()
}

// exempts a session whose directory or home lies below the path, since no record need then spell its name.
func (p Path) exempts(of *session.Session) bool {
	return p.contains(of.Cwd) || p.contains(p.Resolved(of.Cwd)) || p.contains(p.Home)
}

// recordFilter is nil, since an edit's path may be in the call, and its directory in the header.
func (Path) recordFilter(*adapter.Adapter) *prefilter { return nil }
