package render

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"ompkit/internal/sys/printable"
)

// Cell is text and the style to show it in. The text need not be trusted, since a Table makes it printable.
type Cell struct {
	Text  string
	Style Style
	// Brief, if it is set, takes the place of a Text that does not fit.
	Brief string
}

// Column says how a column gives way when the table is too wide.
type Column struct {
	Header string
	// Min is the width down to which the column is narrowed to make room. A column with a Min of 0 is not narrowed.
	Min int
	// Max is the most that the column takes, or 0 for no limit.
	Max int
	// Optional has the column dropped before the whole line is cut.
	Optional bool
	// KeepEnd has the text cut as a path, which keeps its first name and as much as possible of its end.
	KeepEnd bool
	// Main lets the column stay twice as wide as the others while they are narrowed.
	Main bool
	// Right aligns the text to the right.
	Right bool
}

// Table lays cells out in straight columns. A column without text is left out.
type Table struct {
	Columns []Column
	// Width is the most that a line may take, or 0 for no limit.
	Width  int
	Colour bool
	Header bool
}

const gap = "  "

// Lines returns the header, if there is one, and a line for each row. It makes the cells' text printable in place.
func (t Table) Lines(rows [][]Cell) []string {
	for _, row := range rows {
		for i := range row {
			row[i].Text = printable.Text(row[i].Text)
		}
	}
	widths := t.fit(t.naturalWidths(rows))
	if t.Header {
		rows = slices.Insert(rows, 0, t.headerRow())
	}
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = t.line(row, widths)
	}
	return lines
}

func (t Table) headerRow() []Cell {
	header := make([]Cell, len(t.Columns))
	for i, column := range t.Columns {
		header[i] = Cell{Text: column.Header, Style: Faint}
	}
	return header
}

// naturalWidths returns what each column would take in a table of any width. A column without text takes 0, whatever
// its header.
func (t Table) naturalWidths(rows [][]Cell) []int {
	widths := make([]int, len(t.Columns))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], printable.Width(cell.Text))
		}
	}
	for i, column := range t.Columns {
		if t.Header && widths[i] > 0 {
			widths[i] = max(widths[i], len(column.Header))
		}
		if column.Max > 0 {
			widths[i] = min(widths[i], column.Max)
		}
	}
	return widths
}

// fit narrows the widest columns, and drops optional ones from the right when that is not enough. It starts again
// after each drop, so that the other columns get back the room that is freed.
func (t Table) fit(natural []int) []int {
	widths := slices.Clone(natural)
	for t.Width > 0 && totalWidth(widths) > t.Width {
		if widest := t.widestNarrowable(widths); widest >= 0 {
			widths[widest]--
			continue
		}
		dropped := t.lastOptional(natural)
		if dropped < 0 {
			break
		}
		natural[dropped] = 0
		copy(widths, natural)
	}
	return widths
}

// widestNarrowable returns the index of the widest column that is above its Min, or -1. The last wins a tie.
func (t Table) widestNarrowable(widths []int) int {
	widest := -1
	greatest := 0
	for i, column := range t.Columns {
		width := widths[i]
		if column.Main {
			width /= 2
		}
		narrowable := column.Min > 0 && widths[i] > column.Min
		if narrowable && width >= greatest {
			widest = i
			greatest = width
		}
	}
	return widest
}

// lastOptional returns the index of the last optional column that is still shown, or -1.
func (t Table) lastOptional(widths []int) int {
	for i, column := range slices.Backward(t.Columns) {
		if column.Optional && widths[i] > 0 {
			return i
		}
	}
	return -1
}

// totalWidth returns the width of a line with these columns and the gaps between them.
func totalWidth(widths []int) int {
	sum := -len(gap)
	for _, width := range widths {
		if width > 0 {
			sum += width + len(gap)
		}
	}
	return sum
}

func (t Table) line(row []Cell, widths []int) string {
	var line strings.Builder
	// Spaces are written only when text follows them, so that no line ends in padding.
	pending := 0
	for i, cell := range row {
		if widths[i] == 0 {
			continue
		}
		text := t.Columns[i].cut(cell, widths[i])
		padding := widths[i] - printable.Width(text)
		if t.Columns[i].Right {
			pending += padding
			padding = 0
		}
		if text != "" {
			line.WriteString(strings.Repeat(" ", pending) + cell.Style.PaintIf(t.Colour, text))
			pending = 0
		}
		pending += padding + len(gap)
	}
	if t.Width > 0 && totalWidth(widths) > t.Width {
		return ansi.Truncate(line.String(), t.Width, printable.Ellipsis)
	}
	return line.String()
}

// cut returns what is shown of a cell whose text is already printable.
func (c Column) cut(cell Cell, width int) string {
	text := cell.Text
	if cell.Brief != "" && printable.Width(text) > width {
		text = printable.Text(cell.Brief)
	}
	if c.KeepEnd {
		return cutPath(text, width)
	}
	return printable.Cut(text, width, false)
}
