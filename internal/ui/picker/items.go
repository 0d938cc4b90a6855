package picker

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"ompkit/internal/session"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/render"
)

// An item is a row's index, its line and its inspection. Neither separator
// can occur in text that has been through render.
const (
	fieldSeparator = "\x1f"
	itemEnd        = "\x00"
)

// columns are the ID, the agent, the age, the directory and the title. The title has
// whatever width the others leave.
var columns = []render.Column{{}, {Max: 14}, {Right: true}, {Max: 16}, {}}

// A list shows the directory and the age only from these widths on, or they would leave the title no room.
const (
	widthForDirectory = 72
	widthForAge       = 48
)

// itemMaker returns the item for the row at an index. Items are made as fzf reads them, so that the first of a long
// list do not wait for the last.
type itemMaker func(index int) []byte

func (p *Picker) items(rows []session.Row, width int) itemMaker {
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

	const pointerAndScrollbar = 3
	lines := render.Table{Columns: columns, Colour: p.Colour}.Lines(cells)
	return func(i int) []byte {
		// fzf searches only what it shows, so the rest goes behind a tab that pushes it off the screen.
		row := rows[i]
		hidden := []string{
			row.Ref(),
			row.Agent + ":" + row.ID,
			row.AgentLabel(),
			printable.Tilde(row.Dir(), p.View.Home),
		}
		shown := printable.Fit(lines[i], width-pointerAndScrollbar)
		if shown != lines[i] {
			wholeTitle := cells[i][len(columns)-1].Text
			hidden = append(hidden, wholeTitle)
		}
		searched := shown + "\t" + printable.Text(strings.Join(hidden, " "))
		return fmt.Append(nil, i, fieldSeparator, searched, fieldSeparator, p.View.Inspect(row), itemEnd)
	}
}

// reader returns the items from one index up to another.
func (item itemMaker) reader(from, to int) io.Reader {
	return &itemReader{item: item, next: from, end: to}
}

type itemReader struct {
	item      itemMaker
	next, end int
	ready     bytes.Buffer
}

func (r *itemReader) Read(buffer []byte) (int, error) {
	for r.ready.Len() < len(buffer) && r.next < r.end {
		r.ready.Write(r.item(r.next))
		r.next++
	}
	return r.ready.Read(buffer)
}

func title(line render.Line) render.Cell {
	const maxWidth = 200
	cell := line.Title
	cell.Text = printable.Clip(cell.Text, maxWidth)
	if line.Note.Text != "" {
		cell.Text = "[" + line.Note.Text + "] " + cell.Text
	}
	return cell
}
