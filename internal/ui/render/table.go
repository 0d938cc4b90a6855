package render

import (
	"slices"
	"strings"

	"ompkit/internal/sys/printable"

	"github.com/charmbracelet/x/ansi"
)

// Cell is text from anywhere, and how to show it.
type Cell struct {
	Text  string
	Style Style
}

// Column says how a column gives way when the table is too wide.
type Column struct {
	Header   string
	Min, Max int  // it is cut to no less than Min, or never if that is 0; Max 0 is no limit
	Optional bool // it is dropped before the line is cut
	KeepEnd  bool // it is cut at the start, as suits a path
	Right    bool
}

// Table lays cells out in straight columns. A column without text is left out.
type Table struct {
	Columns []Column
	Width   int // 0 for no limit
	Colour  bool
	Header  bool
}

const gap = "  "

// Lines returns the header, if there is one, and a line for each row.
func (t Table) Lines(rows [][]Cell) []string {
	natural := make([]int, len(t.Columns))
	for _, row := range rows {
		for i := range row {
			row[i].Text = printable.Text(row[i].Text)
			natural[i] = max(natural[i], printable.Width(row[i].Text))
		}
	}
	header := make([]Cell, len(t.Columns))
	for i, column := range t.Columns {
		if t.Header && natural[i] > 0 {
			header[i] = Cell{column.Header, Faint}
			natural[i] = max(natural[i], len(column.Header))
		}
		if column.Max > 0 {
			natural[i] = min(natural[i], column.Max)
		}
	}
	if t.Header {
		rows = slices.Insert(rows, 0, header)
	}

	widths := t.fit(natural)
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = t.line(row, widths)
	}
	return lines
}

// fit narrows the widest columns, and drops optional ones from the right when that is not enough.
func (t Table) fit(natural []int) []int {
	widths := slices.Clone(natural)
	for t.Width > 0 && total(widths) > t.Width {
		widest := -1
		for i, column := range t.Columns {
			if column.Min > 0 && widths[i] > column.Min && (widest < 0 || widths[i] >= widths[widest]) {
				widest = i
			}
		}
		if widest >= 0 {
			widths[widest]--
			continue
		}
		for i, column := range slices.Backward(t.Columns) {
			if column.Optional && natural[i] > 0 {
				natural[i] = 0
				return t.fit(natural)
			}
		}
		break
	}
	return widths
}

func total(widths []int) int {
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
	pending := 0 // spaces, written only if text follows
	for i, cell := range row {
		if widths[i] == 0 {
			continue
		}
		text := printable.Cut(cell.Text, widths[i], t.Columns[i].KeepEnd)
		padding := widths[i] - printable.Width(text)
		if t.Columns[i].Right {
			pending, padding = pending+padding, 0
		}
		if text != "" {
			line.WriteString(strings.Repeat(" ", pending) + cell.Style.PaintIf(t.Colour, text))
			pending = 0
		}
		pending += padding + len(gap)
	}
	if t.Width > 0 && total(widths) > t.Width {
		return ansi.Truncate(line.String(), t.Width, printable.Ellipsis)
	}
	return line.String()
}
