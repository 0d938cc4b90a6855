package picker

import (
	"regexp"

	"ompkit/internal/session"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/render"
)

// columns are the ID, the machine, the agent, the age, the title, the directory and the branch.
var columns = []render.Column{
	{},
	render.MachineColumn,
	{Min: 6, Max: 14},
	{Right: true, Optional: true},
	{Min: 28},
	{Min: 8, Max: 28, Optional: true, KeepEnd: true},
	{Min: 8, Max: 28, Optional: true},
}

// rowLines returns the rows that are on the screen, or a line that says why there are none.
func (p *Picker) rowLines(l layout) []string {
	visible := p.list.visible(l.rows)
	if len(visible) == 0 {
		return []string{indent + p.emptyNotice()}
	}
	// Where every row has the same directory, the column would say nothing.
	showsPlace := p.list.scope[len(p.list.scope)-1].Relation != session.SameDir
	cells := make([][]render.Cell, len(visible))
	for i, row := range visible {
		cells[i] = p.cells(*row, showsPlace)
	}
	// The first rows of the scope have a say in the widths, so that the columns hold still as the user types and moves.
	const measured = 100
	for _, row := range p.list.scope[:min(measured, len(p.list.scope))] {
		cells = append(cells, p.cells(row, showsPlace))
	}
	table := render.Table{Columns: columns, Width: max(l.listWidth-len(indent), 1), Colour: p.Colour}
	lines := table.Lines(cells)[:len(visible)]

	var marks *regexp.Regexp
	if p.Colour && !p.search.isOn {
		marks = filterMarks(p.Query.Text)
	}
	for i, line := range lines {
		lines[i] = indent + marked(line, marks)
		if p.list.top+i == p.list.at {
			lines[i] = render.Focused(p.Colour, marked(line, marks))
		}
	}
	return lines
}

func (p *Picker) cells(row session.Row, showsPlace bool) []render.Cell {
	const maxTitle = 200
	line := p.Render.Line(row)
	title := line.Title
	if prompt := p.peeks.prompts[row.Address()]; prompt != "" && row.Title == "" {
		title = render.Cell{Text: prompt, Style: render.Faint}
	}
	title.Text = printable.Clip(title.Text, maxTitle)
	if line.Note.Text != "" {
		title.Text = "[" + line.Note.Text + "] " + title.Text
	}
	if !showsPlace {
		line.Place = render.Cell{}
	}
	return []render.Cell{line.ID, line.Machine, line.Agent, line.Age, title, line.Place, line.Branch}
}

// marked returns a styled line with the matches of a pattern marked. The pattern may be nil.
func marked(line string, pattern *regexp.Regexp) string {
	if pattern == nil {
		return line
	}
	mark := render.BoldGreen.With(render.Underline)
	plain := printable.WithoutColour(line)
	styles := make([]render.Style, len(plain))
	for _, match := range pattern.FindAllStringIndex(plain, -1) {
		for i := match[0]; i < match[1]; i++ {
			styles[i] = mark
		}
	}
	return render.Overpaint(line, styles)
}

// emptyNotice says why no row is shown, if the count does not.
func (p *Picker) emptyNotice() string {
	switch {
	case len(p.search.running)+len(p.search.failed) > 0:
		return ""
	case p.list.scripted > 0:
		return "Only scripted runs; ctrl-x shows them."
	case len(p.list.scope) > 0 && p.search.isOn:
		return "Nothing was found in " + p.scopeLabel() + "."
	case len(p.list.scope) > 0:
		return "No match; ctrl-s searches what was said."
	case p.list.listing.Narrowed != "":
		return "No sessions here " + printable.Text(p.list.listing.Narrowed) + "."
	case !p.All:
		return "No sessions in " + p.nearLabel() + "."
	}
	return "No sessions yet."
}
