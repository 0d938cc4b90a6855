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
	Home string // canonical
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

// Terminals disagree on the width of emoji with a joiner or a skin tone, and would push the ID off the line.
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

// field is one labelled fact about a session.
type field struct{ label, value string }

// fields returns all that is known about a session, the most useful first.
func (v View) fields(row session.Row) []field {
	const unknown = "unknown"
	path := func(path, otherwise string) string {
		if path == "" {
			return otherwise
		}
		return printable.Tilde(path, v.Home)
	}
	when := func(t time.Time) string { return t.In(v.Now.Location()).Format("2006-01-02 15:04") }

	agent, dir, noRepo := row.AgentLabel(), path(row.Dir(), unknown), "none"
	if row.Archived {
		agent += " (archived)"
	}
	if row.Running == session.Yes {
		agent += " (running)"
	}
	switch row.Place.State {
	case repo.Missing:
		dir += " (gone)"
	case repo.Unknown:
		noRepo = unknown
	case repo.Present:
	}
	known := []field{
		{"title", Title(row.Session).Text},
		{"agent", agent},
		{"id", row.ID},
		{"directory", dir},
		{"updated", when(row.Updated)},
		// A listing reads no message, and nothing records the other two.
		{"model", unknown},
		{"vault", unknown},
		{"preset", unknown},
		{"root", path(row.Root().Dir, "")},
		{"created", when(row.Created)},
		{"repo", path(row.Place.Repo, noRepo)},
		{"worktree", path(row.Place.Worktree, noRepo)},
		{"file", path(row.Path, "")},
	}
	for _, f := range session.Fields {
		if f.Label != "" && f.Text(&row) != "" {
			known = append(known, field{f.Label, f.Text(&row)})
		}
	}
	return known
}

// Inspect returns a session's metadata, one labelled line for each fact.
func (v View) Inspect(row session.Row) string {
	const labelWidth, maxValue = len("directory  "), 1024
	var lines strings.Builder
	for _, field := range v.fields(row) {
		value := printable.Text(field.value)
		if len(value) > maxValue {
			value = strings.ToValidUTF8(value[:maxValue], "") + printable.Ellipsis
		}
		lines.WriteString(field.label + strings.Repeat(" ", labelWidth-len(field.label)) + value + "\n")
	}
	return lines.String()
}
