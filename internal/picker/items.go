package picker

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ompkit/internal/render"
	"ompkit/internal/session"
)

// An item is a row's index, its line and its inspection. Neither separator
// can occur in text that has been through render.
const (
	fieldSeparator = "\x1f"
	itemEnd        = "\x00"
)

// The title is last, so that it has whatever width the terminal leaves.
var columns = []render.Column{{}, {Max: 14}, {Right: true}, {Max: 16}, {}}

// On a narrower terminal, these columns would leave the title no room.
const (
	widthForDirectory = 72
	widthForAge       = 48
)

// On a narrower one, the keys need a second line.
const widthForKeys = 60

func (p Picker) items(rows []session.Row, width int) [][]byte {
	// Where every row has the same directory, the column would say nothing.
	showDir := width >= widthForDirectory &&
		slices.ContainsFunc(rows, func(row session.Row) bool { return row.Relation != session.SameDir })
	cells := make([][]render.Cell, len(rows))
	for i, row := range rows {
		line := p.View.Line(row)
		var age, dir render.Cell
		if width >= widthForAge {
			age = line.Age
		}
		if showDir && row.Cwd != "" {
			dir = render.Cell{Text: filepath.Base(line.Directory.Text), Style: line.Directory.Style}
		}
		cells[i] = []render.Cell{line.ID, line.Agent, age, dir, title(line)}
	}

	items := make([][]byte, len(rows))
	for i, line := range (render.Table{Columns: columns, Colour: p.Colour}).Lines(cells) {
		// fzf searches only what it shows, so the rest goes behind a tab that pushes it off the screen.
		row := rows[i]
		searchable := render.Text(strings.Join([]string{row.Ref(), row.Provider + ":" + row.ID, render.Agent(row.Session), render.Tilde(row.Dir(), p.View.Home)}, " "))
		items[i] = fmt.Append(nil, i, fieldSeparator, line, "\t", searchable, fieldSeparator, p.View.Inspect(row), itemEnd)
	}
	return items
}

func title(line render.Line) render.Cell {
	const maxWidth = 200
	cell := line.Title
	cell.Text = render.Clip(cell.Text, maxWidth)
	if line.Note.Text != "" {
		cell.Text = "[" + line.Note.Text + "] " + cell.Text
	}
	return cell
}
