package transcript

import (
	"cmp"
	"slices"
	"strings"

	extended "github.com/yuin/goldmark/extension/ast"

	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/markup"
	"ompkit/internal/ui/render"
)

const (
	// columnGap is how far apart the columns are: a bar, with a space on each side.
	columnGap = 3
	// minColumn is the narrowest that a table's column is squeezed to.
	minColumn = 12
)

// table writes a table in columns, and wraps the cells of the widest if it has to.
func (w *proseWriter) table(table *extended.Table, style render.Style) {
	var rows [][]*styledText
	widths := make([]int, len(table.Alignments))
	for row := range markup.Children(table) {
		cellStyle := style
		if rows == nil {
			cellStyle = style.With(render.Bold)
		}
		var cells []*styledText
		for cell := range markup.Children(row) {
			text := &styledText{}
			text.addChildren(w.tree, cell, cellStyle)
			widths[len(cells)] = max(widths[len(cells)], printable.Width(text.text.String()), 1)
			cells = append(cells, text)
		}
		rows = append(rows, cells)
	}

	room := cmp.Or(w.room(), foldedWidth) - columnGap*(len(widths)-1)
	if !squeeze(widths, room) {
		w.records(rows)
		return
	}
	var rules []string
	for _, width := range widths {
		rules = append(rules, strings.Repeat("─", width))
	}
	w.row(rows[0], widths, table.Alignments)
	w.write(render.Faint.Paint(strings.Join(rules, "─┼─")))
	for _, cells := range rows[1:] {
		w.row(cells, widths, table.Alignments)
	}
}

// squeeze narrows the widest columns until all fit in the room, and reports whether they do.
func squeeze(widths []int, room int) bool {
	total := 0
	for i := range widths {
		widths[i] = min(widths[i], max(room, minColumn))
		total += widths[i]
	}
	for ; total > room; total-- {
		widest := slices.Index(widths, slices.Max(widths))
		if widths[widest] <= minColumn {
			return false
		}
		widths[widest]--
	}
	return true
}

func (w *proseWriter) row(cells []*styledText, widths []int, alignments []extended.Alignment) {
	columns := make([][]string, len(cells))
	height := 0
	for i, cell := range cells {
		columns[i] = cell.lines(widths[i], true)
		height = max(height, len(columns[i]))
	}
	for line := range height {
		parts := make([]string, len(columns))
		for i, column := range columns {
			if line < len(column) {
				parts[i] = column[line]
			}
			parts[i] = pad(parts[i], widths[i], alignments[i])
		}
		w.write(strings.TrimRight(strings.Join(parts, " "+render.Faint.Paint("│")+" "), " "))
	}
}

func pad(text string, width int, alignment extended.Alignment) string {
	spaces := strings.Repeat(" ", max(width-printable.Width(text), 0))
	if alignment == extended.AlignRight {
		return spaces + text
	}
	if alignment == extended.AlignCenter {
		return spaces[:len(spaces)/2] + text + spaces[len(spaces)/2:]
	}
	return text + spaces
}

// records writes a table that is too wide for columns. Each cell gets a line, behind the name of its column.
func (w *proseWriter) records(rows [][]*styledText) {
	header := rows[0]
	// The names are repeated for every row, so a long one is cut there and is given whole only once.
	const maxName = 40
	names := make([]string, len(header))
	for i, cell := range header {
		names[i] = printable.Cut(cell.text.String(), maxName, false)
	}
	wroteHeader := false
	for i, cell := range header {
		isUsed := slices.ContainsFunc(rows[1:], func(row []*styledText) bool { return row[i].text.Len() > 0 })
		if !isUsed || names[i] != cell.text.String() {
			w.wrapped(cell)
			wroteHeader = true
		}
	}
	for i, cells := range rows[1:] {
		if i > 0 || wroteHeader {
			w.write("")
		}
		w.record(names, cells)
	}
}

func (w *proseWriter) record(names []string, cells []*styledText) {
	for i, cell := range cells {
		if cell.text.Len() == 0 {
			continue
		}
		var line styledText
		if names[i] != "" {
			line.add(names[i]+": ", render.Bold)
		}
		start := 0
		for _, run := range cell.runs {
			line.add(cell.text.String()[start:run.end], run.style)
			start = run.end
		}
		w.wrapped(&line)
	}
}
