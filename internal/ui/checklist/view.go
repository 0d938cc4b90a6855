package checklist

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/render"
)

const indent = "  "

// columns are the mark, the agent, the age, the title and the directory.
var columns = []render.Column{
	{},
	{Min: 6, Max: 24},
	{Right: true, Optional: true},
	{Min: 16, Max: 72, Main: true},
	{Min: 8, Max: 28, Optional: true, KeepEnd: true},
}

var boxes = map[Mark]render.Cell{
	Ticked: {Text: "[x]", Style: render.Green}, Unticked: {Text: "[ ]"}, Forgotten: {Text: "---", Style: render.Red},
}

// rowCount is how many rows fit between the heading and the three lines of the footer.
func (c *Checklist) rowCount() int { return max(c.height-4, 1) }

// View draws exactly a screenful.
func (c *Checklist) View() tea.View {
	room := max(c.width-len(indent), 1)
	text := func(line string, style render.Style) string {
		return indent + style.PaintIf(c.Colour, printable.Clip(line, room))
	}
	lines := make([]string, 1+c.rowCount())
	lines[0] = text(printable.Count(len(c.Rows), "session")+" cut off while open", render.Bold)
	copy(lines[1:], c.rowLines(room)[c.top:])
	keys, _ := printable.Pack([]string{"space: tick", "a: all", "x: forget", "q: quit"}, room)
	lines = append(lines,
		text("launched "+render.Launched(c.Render.Recipe(c.Rows[c.at].Session)), render.Faint),
		text(keys, render.Faint),
		text(c.enterLabel(), render.Bold),
	)
	view := tea.NewView(strings.Join(lines[max(len(lines)-c.height, 0):], "\n"))
	view.AltScreen = true
	return view
}

func (c *Checklist) rowLines(width int) []string {
	cells := make([][]render.Cell, len(c.Rows))
	for i, row := range c.Rows {
		line := c.Render.Line(row)
		cells[i] = []render.Cell{boxes[c.marks[i]], line.Agent, line.Age, line.Title, line.Place}
	}
	lines := render.Table{Columns: columns, Width: width, Colour: c.Colour}.Lines(cells)
	for i, line := range lines {
		lines[i] = indent + line
		if i == c.at {
			lines[i] = render.Focused(c.Colour, line)
		}
	}
	return lines
}

func (c *Checklist) enterLabel() string {
	label := "enter: reopen " + printable.Count(c.count(Ticked), "session") + " in tmux"
	if forgotten := c.count(Forgotten); forgotten > 0 {
		label += fmt.Sprint(", forget ", forgotten)
	}
	if c.Pretend != "" {
		label += " (" + c.Pretend + ")"
	}
	return label
}
