package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"ompkit/internal/board"
	"ompkit/internal/machine"
	"ompkit/internal/session/status"
	"ompkit/internal/sys/printable"
)

// OpenColumns are the columns of OpenCells.
var OpenColumns = []Column{
	{Header: "STATE"},
	{Header: "FOR", Right: true, Optional: true},
	MachineColumn,
	{Header: "AGENT", Min: 8, Max: 24},
	{Header: "BRANCH", Min: 8, Max: 24, Optional: true},
	{Header: "PANE", Min: 6, Optional: true},
	{Header: "WHY", Min: 17, Max: 28, Optional: true},
	{Header: "TITLE", Min: 20, Max: 72, Main: true},
	{Header: "DIRECTORY", Min: 10, Max: 28, Optional: true, KeepEnd: true},
}

// ForColumn is the index of the column that says how long a state has lasted.
const ForColumn = 1

var stateStyles = map[status.State]Style{
	status.Waiting: BoldMagenta, status.Failed: Red, status.Calling: Yellow, status.Working: Green,
	status.Stopped: Faint, status.Unknown: Faint, status.Closed: Faint,
}

// OpenCells returns the rows of a table of open sessions, for a width that is 0 if it has no limit.
func (v View) OpenCells(entries []board.Entry, width int) [][]Cell {
	// A narrow table would drop the reason ahead of the branch, which says less.
	const widthForBranch, maxPane = 90, 16
	hasBranch := func(e board.Entry) bool { return e.Branch != "" }
	showsBranch := (width == 0 || width >= widthForBranch) && slices.ContainsFunc(entries, hasBranch)
	v.NamesMachines = slices.ContainsFunc(entries, func(e board.Entry) bool { return e.Far != nil })
	rows := make([][]Cell, len(entries))
	for i := range entries {
		e := &entries[i]
		line := v.Line(e.Row)
		branch := Cell{Text: cmp.Or(e.Branch, "-"), Style: Faint}
		if !showsBranch {
			branch = Cell{}
		}
		var pane Cell
		if e.Pane != nil {
			pane = Cell{Text: printable.ClipStart(e.Pane.Label, maxPane), Brief: e.Pane.ID}
		}
		rows[i] = []Cell{
			{Text: string(e.State), Style: stateStyles[e.State]}, {Text: v.lasted(e.Since), Style: Faint},
			line.Machine, line.Agent, branch, pane, {Text: e.Reason}, v.openTitle(e, line), line.Place,
		}
	}
	return rows
}

func (v View) openTitle(e *board.Entry, line Line) Cell {
	switch {
	case e.ID == "" && e.Process.PID != 0:
		return Cell{Text: fmt.Sprintf("(process %d)", e.Process.PID), Style: Faint}
	case e.Path == "":
		return Cell{Text: "(new session)", Style: Faint}
	}
	line.Title.Brief = line.briefTitle
	return line.Title
}

// lasted says how long a state has lasted, or is "" if that is not known.
func (v View) lasted(since time.Time) string {
	switch span := v.Now.Sub(since); {
	case since.IsZero():
		return ""
	case span < time.Minute:
		return fmt.Sprintf("%ds", max(span, 0)/time.Second)
	}
	return printable.Age(since, v.Now)
}

// NextTick returns how long the times in a table of open sessions stay right, near enough.
func (v View) NextTick(entries []board.Entry) time.Duration {
	showsSeconds := func(e board.Entry) bool { return v.Now.Sub(e.Since) < time.Minute }
	if slices.ContainsFunc(entries, showsSeconds) {
		return time.Second
	}
	return 15 * time.Second
}

// Counts says how many sessions are in each state, as in "2 waiting, 1 idle". It returns "" for none.
func Counts(entries []board.Entry, colour bool) string {
	counts := board.Count(entries)
	var parts []string
	for _, state := range status.OfOpen {
		if counts[state] > 0 {
			parts = append(parts, stateStyles[state].PaintIf(colour, fmt.Sprint(counts[state], " ", state)))
		}
	}
	return strings.Join(parts, ", ")
}

// Joining says what joining a session will do, or is "" if there is no proven way to it.
func Joining(e *board.Entry) string {
	switch {
	case e.Job != "":
		return "attach to its background job" + e.OnMachine()
	case e.Pane == nil:
		return ""
	case e.Far == nil && e.Pane.IsNear():
		return "switch to " + e.Pane.Label
	}
	return "attach to " + e.Pane.Label + e.OnMachine()
}

// Absences returns the lines that name the machines which have not answered, each with the cause.
// They take only a small share of a list of some height.
func Absences(absent []machine.Absence, width, height int, colour bool) (lines []string) {
	if len(absent) == 0 {
		return nil
	}
	const listLinesPerLine = 6
	maxLines := max(height/listLinesPerLine, 1)
	if len(absent) > maxLines {
		var names []string
		for _, a := range absent[maxLines-1:] {
			names = append(names, a.Name)
		}
		rest := machine.Absence{Why: "no answer from " + strings.Join(names, ", ")}
		absent = slices.Concat(absent[:maxLines-1], []machine.Absence{rest})
	}
	const linesEach = 2
	share := min(maxLines/len(absent), linesEach)
	for _, a := range absent {
		style := Yellow
		if a.IsAwaited {
			style = Faint
		}
		wrapped := printable.Wrap(printable.Text(a.Why), width)
		if len(wrapped) > share {
			wrapped = append(wrapped[:share-1], printable.Clip(strings.Join(wrapped[share-1:], " "), width))
		}
		for _, line := range wrapped {
			lines = append(lines, style.PaintIf(colour, line))
		}
	}
	return lines
}
