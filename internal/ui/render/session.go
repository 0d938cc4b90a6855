package render

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"time"

	"ompkit/internal/board"
	"ompkit/internal/config"
	"ompkit/internal/launch/recipe"
	"ompkit/internal/session"
	"ompkit/internal/session/status"
	"ompkit/internal/sys/printable"
	"ompkit/internal/sys/repo"
)

// View is what a row is shown relative to.
type View struct {
	// Home is the canonical path of the home directory, which is shown as a tilde.
	Home string
	Now  time.Time
	// Recipe returns what a session was launched with. It may be nil.
	Recipe func(*session.Session) recipe.Found
	// Open has the sessions whose state is known, if any are.
	Open []board.Entry
	// NamesMachines has this machine's rows say so, for a list that also has another's.
	NamesMachines bool
}

// on returns the view for a session, in which the tilde stands for the home directory on its machine.
func (v View) on(s *session.Session) View {
	if s.Far != nil {
		v.Home = s.Far.Home
	}
	return v
}

// MachineColumn is left out of a table while all its rows are of this machine.
var MachineColumn = Column{Header: "MACHINE", Min: 7, Max: 16}

// Machine returns the cell for the name of a machine, which is "" for this one.
func (v View) Machine(name string) Cell {
	if name == "" && v.NamesMachines {
		return Cell{Text: config.ThisMachine, Style: Faint}
	}
	return Cell{Text: name, Style: Magenta}
}

// SessionColumns are the columns of Line.Cells.
var SessionColumns = []Column{
	{Header: "ID"},
	MachineColumn,
	{Header: "AGENT", Min: 8, Max: 24},
	{Header: "AGE", Right: true, Optional: true},
	{Header: "TITLE", Min: 16, Max: 72, Main: true},
	{Header: "DIRECTORY", Min: 14, Max: 96, Optional: true, KeepEnd: true},
	{Header: "BRANCH", Min: 10, Max: 32, Optional: true},
	{Header: "NOTE", Min: 8},
}

// Line is what a list can show of a session. The table and the picker each arrange it their own way.
type Line struct {
	ID, Machine, Agent, Age, Title, Branch, Directory, Note Cell
	// Place is a short name for the directory, such as shop/sub. It suits a column with KeepEnd.
	Place Cell

	// briefTitle is for a narrow table. It is not in Title, to whose text a caller may add.
	briefTitle string
}

// Line returns a session's cells.
func (v View) Line(row session.Row) Line {
	const maxPlace = 28
	v = v.on(row.Session)
	place := v.place(row)
	placeStyle := Faint
	if row.Relation <= session.SameRepo {
		placeStyle = Green
	}
	line := Line{
		ID:        Cell{Text: row.ShortID, Style: Yellow},
		Machine:   v.Machine(row.Machine()),
		Agent:     Cell{Text: row.AgentLabel(), Style: Cyan},
		Age:       Cell{Text: printable.Age(row.Updated, v.Now), Style: Faint},
		Title:     Title(row.Session),
		Directory: Cell{Text: printable.Tilde(row.Dir(), v.Home), Brief: place, Style: placeStyle},
		Place:     Cell{Text: cutPath(printable.Text(place), maxPlace), Style: placeStyle},
		Branch:    Cell{Text: row.Branch, Style: Faint},
		Note:      v.note(row),
	}
	mark := ""
	if row.Parent != "" {
		mark = "↳ "
	}
	line.Title.Text = mark + line.Title.Text
	if row.Title == "" {
		outline := v.outline(row.Session)
		line.Title.Text += " " + outline
		line.briefTitle = mark + "(" + outline + ")"
	}
	return line
}

// Cells returns the line as a row of the table.
func (l Line) Cells() []Cell {
	l.Title.Brief = l.briefTitle
	return []Cell{l.ID, l.Machine, l.Agent, l.Age, l.Title, l.Directory, l.Branch, l.Note}
}

// Title returns a session's title, or says that it has none.
func Title(s *session.Session) Cell {
	if s.Title == "" {
		return Cell{Text: s.TitleLabel(), Style: Faint}
	}
	return Cell{Text: s.Title}
}

// outline tells a session without a title from others: when it began, how long it went on, and how large it is.
func (v View) outline(s *session.Session) string {
	// The row's age shows the year, and a narrow column must still have room for the time.
	known := []string{s.Created.In(v.Now.Location()).Format("Jan 2 15:04")}
	if s.Updated.Sub(s.Created) >= time.Minute {
		known = append(known, "for "+printable.Age(s.Created, s.Updated))
	}
	if s.Size > 0 {
		known = append(known, size(s.Size))
	}
	return strings.Join(known, ", ")
}

// size returns a number of bytes in the largest unit that it fills, from kB on.
func size(bytes int64) string {
	const kB, MB = 1e3, 1e6
	if bytes < MB-kB {
		return fmt.Sprintf("%.0f kB", math.Ceil(float64(bytes)/kB))
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/MB)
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

// note says what stands in the way of resuming a session, whether it is about to be deleted, and who started it.
func (v View) note(row session.Row) Cell {
	var notes []string
	addIf := func(applies bool, note string) {
		if applies {
			notes = append(notes, note)
		}
	}
	openWord := v.openWord(row)
	addIf(openWord != "", openWord)
	addIf(row.Parent != "", "sub-agent")
	left := v.timeLeft(row.Expires)
	addIf(row.ExpiresSoon(v.Now) && left != "", "expires in "+left)
	addIf(row.ExpiresSoon(v.Now) && left == "", "expiring")
	addIf(row.Successor != nil, "continued")
	addIf(row.Archived, "archived")
	addIf(row.Place.State == repo.Missing, "gone")
	addIf(row.Headless == session.Yes, "scripted")
	text := strings.Join(notes, ", ")
	return Cell{Text: text, Brief: strings.Replace(text, "expires in "+left, left+" left", 1), Style: Yellow}
}

// openWord returns the state of a session that is open, or "running" if no more is known, or else "".
func (v View) openWord(row session.Row) string {
	if open := board.On(v.Open, row.Session); open != nil && open.State != status.Unknown {
		return string(open.State)
	}
	if row.Running == session.Yes {
		return "running"
	}
	return ""
}

// timeLeft says how long it is until a time, or is "" if that has all but come.
func (v View) timeLeft(until time.Time) string {
	if until.Sub(v.Now) < time.Minute {
		return ""
	}
	return printable.Age(v.Now, until)
}
