package outline

import (
	"cmp"
	"path/filepath"
	"strings"

	"ompkit/internal/session/event"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/printable"
)

// Places are the directories that a path is shortened by. Either may be "".
type Places struct {
	// Dir is the session's directory. A path below it is shown relative to it.
	Dir string
	// Home is shown as a tilde.
	Home string
}

// Path returns a path as it is shown.
func (p Places) Path(path string) string {
	if !filepath.IsAbs(path) {
		return path
	}
	if p.Dir != "" && p.Dir != "/" && files.Within(p.Dir, path) {
		return cmp.Or(strings.TrimLeft(path[len(p.Dir):], "/"), ".")
	}
	if p.Home != "" {
		return printable.Tilde(path, p.Home)
	}
	return path
}

// CallText returns a call's text, shortened if it is a path. A text with a space in it may be a command, which has
// to stay as it was run.
func (p Places) CallText(e *event.Event) string {
	if short := p.Path(e.Text); short != e.Text && !strings.ContainsAny(short, " \t\n") {
		return short
	}
	return e.Text
}

// Diff is the lines of a change.
type Diff struct {
	// Hunks is the unified diff without its two lines of names. It is "" if the content is not known.
	Hunks                 string
	Lines, Added, Removed int
}

// DiffOf returns a change's lines, and counts them.
func DiffOf(change event.Change) Diff {
	hunks := change.Diff
	for _, names := range []string{"--- ", "+++ "} {
		if strings.HasPrefix(hunks, names) {
			_, hunks, _ = strings.Cut(hunks, "\n")
		}
	}
	diff := Diff{Hunks: hunks}
	for line := range Lines(hunks) {
		diff.Lines++
		switch {
		case strings.HasPrefix(line, "+"):
			diff.Added++
		case strings.HasPrefix(line, "-"):
			diff.Removed++
		}
	}
	return diff
}

// Changed returns the path of a change as it is shown, behind the old one if the file was moved.
func (p Places) Changed(change event.Change) string {
	if change.From == "" {
		return p.Path(change.Path)
	}
	return p.Path(change.From) + " → " + p.Path(change.Path)
}
