package picker

import (
	"bytes"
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

func (p Picker) items(rows []session.Row) []byte {
	// Where every row has the same directory, the column would say nothing.
	showDir := p.All || slices.ContainsFunc(rows, func(row session.Row) bool { return row.Relation != session.SameDir })
	cells := make([][]render.Cell, len(rows))
	for i, row := range rows {
		const maxTitle = 200
		dir, title := render.Cell{Style: render.Green}, render.Title(row.Session)
		if showDir && row.Cwd != "" {
			dir.Text = filepath.Base(render.Tilde(row.Dir(), p.View.Home))
		}
		if row.Relation > session.SameRepo {
			dir.Style = render.Faint
		}
		if title.Text = render.Clip(title.Text, maxTitle); render.Note(row) != "" {
			title.Text = "[" + render.Note(row) + "] " + title.Text
		}
		cells[i] = []render.Cell{
			{Text: row.ShortID, Style: render.Yellow},
			{Text: render.Agent(row.Session), Style: render.Cyan},
			{Text: render.Age(row.Updated, p.View.Now), Style: render.Faint},
			dir, title,
		}
	}

	var items bytes.Buffer
	for i, line := range (render.Table{Columns: columns, Colour: p.Colour}).Lines(cells) {
		// fzf searches only what it shows, so the rest goes behind a tab that pushes it off the screen.
		row := rows[i]
		searchable := render.Text(strings.Join([]string{row.Provider + ":" + row.ID, row.Root().Profile, render.Tilde(row.Dir(), p.View.Home)}, " "))
		fmt.Fprint(&items, i, fieldSeparator, line, "\t", searchable, fieldSeparator, p.View.Inspect(row), itemEnd)
	}
	return items.Bytes()
}
