// Package picker lets the user choose a session, with fzf as a library.
package picker

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"ompkit/internal/exit"
	"ompkit/internal/render"
	"ompkit/internal/repo"
	"ompkit/internal/session"
)

// Picker is a list of sessions to choose from.
type Picker struct {
	Rows   []session.Row // ranked for Here
	Here   *repo.Place
	All    bool   // open on all sessions instead of the nearby ones
	Piped  bool   // the rows are not all that there are
	Action string // what Enter does, such as "resume"
	Footer string
	View   render.View
	Colour bool
	// Read shows a row's conversation until the user comes back. Only ctrl-t calls it.
	Read func(*session.Session) error
}

// Pick returns the row on which the user pressed Enter. Any other way out is an error.
func (p Picker) Pick(terminal *os.File) (session.Row, error) {
	cooked, err := term.MakeRaw(int(terminal.Fd()))
	if err != nil {
		return session.Row{}, fmt.Errorf("cannot use the terminal: %w", err)
	}
	defer term.Restore(int(terminal.Fd()), cooked) //nolint:errcheck // only a terminal that is gone can fail
	// fzf leaves its screen up, so that a change of scope does not flash.
	defer fmt.Fprint(terminal, ansi.ResetModeAltScreenSaveCursor)
	query, position := "", 1
	for {
		rows := p.Rows
		if !p.All {
			rows = p.nearby()
		}
		width, _, _ := term.GetSize(int(terminal.Fd()))
		items := p.items(rows, width)
		answer, err := runFzf(terminal, p.options(query, position, len(rows), width), items)
		if err != nil {
			return session.Row{}, err
		}
		focused := answer.index >= 0 && answer.index < len(rows)
		query, position = answer.query, 1
		switch {
		case answer.action == scopeAction:
			// The nearby rows are the first of all rows, so one that is in both keeps its position.
			if p.All = !p.All; focused && answer.index < len(p.nearby()) {
				position = answer.position
			}
		case answer.action != chooseAction && answer.action != readAction || !focused:
			return session.Row{}, exit.Quietly(exit.Cancelled)
		case !matches(query, items[answer.index]):
		case answer.action == chooseAction:
			return rows[answer.index], nil
		default:
			if position, err = answer.position, p.Read(rows[answer.index].Session); err != nil {
				return session.Row{}, err
			}
		}
	}
}

// nearby returns this repository's rows or, outside any, those of related directories.
func (p Picker) nearby() []session.Row {
	farthest := session.Related
	if p.Here.Repo != "" {
		farthest = session.SameRepo
	}
	if end := slices.IndexFunc(p.Rows, func(row session.Row) bool { return row.Relation > farthest }); end >= 0 {
		return p.Rows[:end]
	}
	return p.Rows
}

// labels returns the prompt, which names the scope, and the lines below it.
func (p Picker) labels(shown, width int) (prompt, header string) {
	near, whole := "this directory", "all sessions"
	if p.Piped {
		whole = "piped sessions"
	}
	if p.Here.Repo != "" {
		near = "this repository"
	}
	read := " · ctrl-t: read"
	if width < widthForKeys {
		read = "\nctrl-t: read"
	}
	switch {
	case p.All:
		return whole + "> ", fmt.Sprintf("enter: %s · ctrl-r: %s", p.Action, strings.Replace(near, "repository", "repo", 1)) + read
	case shown == 0:
		return near + "> ", fmt.Sprintf("No sessions in %s.\nctrl-r: show all %d", near, len(p.Rows))
	}
	return near + "> ", fmt.Sprintf("enter: %s · ctrl-r: all %d", p.Action, len(p.Rows)) + read
}
