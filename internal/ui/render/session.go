package render

import (
	"regexp"
	"strings"
	"time"

	"ompkit/internal/session"
	"ompkit/internal/sys/printable"
	"ompkit/internal/sys/repo"
)

// View is what a row is shown relative to.
type View struct {
	// Home is the canonical path of the home directory, which is shown as a tilde.
	Home string
	Now  time.Time
}

// SessionColumns are the columns of Line.Cells.
var SessionColumns = []Column{
	{Header: "ID"},
	{Header: "AGENT", Min: 8, Max: 24},
	{Header: "AGE", Right: true, Optional: true},
	{Header: "TITLE", Min: 16, Max: 72},
	{Header: "DIRECTORY", Min: 14, Max: 96, Optional: true, KeepEnd: true},
	{Header: "NOTE", Min: 4},
}

// Line is what a list can show of a session. The table and the picker each arrange it their own way.
type Line struct{ ID, Agent, Age, Title, Directory, Note Cell }

// Line returns a session's cells.
func (v View) Line(row session.Row) Line {
	line := Line{
		ID:        Cell{row.ShortID, Yellow},
		Agent:     Cell{row.AgentLabel(), Cyan},
		Age:       Cell{printable.Age(row.Updated, v.Now), Faint},
		Title:     Title(row.Session),
		Directory: Cell{printable.Tilde(row.Dir(), v.Home), Faint},
		Note:      Cell{note(row), Yellow},
	}
	if row.Parent != "" {
		line.Title.Text = "↳ " + line.Title.Text
	}
	if row.Relation <= session.SameRepo {
		line.Directory.Style = Green
	}
	return line
}

// Cells returns the line as a row of the table.
func (l Line) Cells() []Cell { return []Cell{l.ID, l.Agent, l.Age, l.Title, l.Directory, l.Note} }

// Title returns a session's title, or says that it has none.
func Title(s *session.Session) Cell {
	if s.Title == "" {
		return Cell{s.TitleLabel(), Faint}
	}
	return Cell{s.Title, Plain}
}

// emojiJoiners matches the joiner and the skin tones. Terminals disagree on the width of emoji that have them, which
// could push the ID off the line.
var emojiJoiners = regexp.MustCompile(`[\x{200d}\x{1f3fb}-\x{1f3ff}]`)

// Titled returns a line that ends in a session's title and short ID. The title gives way first, and then the start.
func Titled(start string, s *session.Session, width int) string {
	const minTitle = 2
	id := printable.Text(s.ShortID)
	if room := width - printable.Width(start+" · "+id); room >= minTitle {
		return start + printable.Clip(emojiJoiners.ReplaceAllString(Title(s).Text, ""), room) + " · " + id
	}
	return printable.Fit(printable.Fit(start, width-printable.Width(id))+id, width)
}

// note says what stands in the way of resuming a session, or is "".
func note(row session.Row) string {
	var notes []string
	if row.Running == session.Yes {
		notes = append(notes, "running")
	}
	if row.Parent != "" {
		notes = append(notes, "sub-agent")
	}
	if row.Successor != nil {
		notes = append(notes, "continued")
	}
	if row.Archived {
		notes = append(notes, "archived")
	}
	if row.Place.State == repo.Missing {
		notes = append(notes, "gone")
	}
	return strings.Join(notes, ", ")
}
