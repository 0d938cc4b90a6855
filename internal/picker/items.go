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

func (p Picker) items(rows []session.Row, width int) [][]byte {
	// Where every row has the same directory, the column would say nothing.
	showDir := width >= widthForDirectory &&
		slices.ContainsFunc(rows, func(row session.Row) bool { return row.Relation != session.SameDir })
	cells := make([][]render.Cell, len(rows))
	for i, row := range rows {
		var age, dir render.Cell
		if width >= widthForAge {
			age = render.Cell{Text: render.Age(row.Updated, p.View.Now), Style: render.Faint}
		}
		if showDir {
			dir = p.directory(row)
		}
		agent := render.Cell{Text: render.Agent(row.Session), Style: render.Cyan}
		cells[i] = []render.Cell{{Text: row.ShortID, Style: render.Yellow}, agent, age, dir, title(row)}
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

func (p Picker) directory(row session.Row) render.Cell {
	if row.Cwd == "" {
		return render.Cell{}
	}
	cell := render.Cell{Text: filepath.Base(render.Tilde(row.Dir(), p.View.Home)), Style: render.Green}
	if row.Relation > session.SameRepo {
		cell.Style = render.Faint
	}
	return cell
}

func title(row session.Row) render.Cell {
	const maxWidth = 200
	cell := render.Title(row.Session)
	cell.Text = render.Clip(cell.Text, maxWidth)
	if note := render.Note(row); note != "" {
		cell.Text = "[" + note + "] " + cell.Text
	}
	return cell
}
