package picker

import (
	"cmp"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/render"
)

// layout is how the screen is shared between the list and the inspection.
type layout struct {
	// The list's part of the screen has the prompt, a rule, the rows and the footer.
	listWidth, listHeight int
	firstRow, rows        int
	footer                []string
	// The inspection is beside the list if it is as high as the screen, and otherwise below. It may have no size.
	inspectionWidth, inspectionHeight int
}

const (
	// The inspection is beside the list from this size on.
	widthForBoth  = 100
	heightForBoth = 14
	// heightForRules is the least height of a list that spends lines on rules.
	heightForRules = 8
	divider        = " │ "
	dividerWidth   = 3
)

func (p *Picker) layout() layout {
	const (
		inspectionPercent  = 35
		maxInspectionWidth = 80
		minListHeight      = 3
	)
	l := layout{listWidth: p.width, listHeight: p.height, firstRow: 1}
	fitsBeside := p.width >= widthForBoth && p.height >= heightForBoth
	showsText := p.height >= heightForBoth && (p.Peek || p.search.isOn)
	isShown := (fitsBeside || showsText) != p.inspector.toggled
	switch {
	case isShown && fitsBeside:
		l.inspectionWidth = min(p.width*inspectionPercent/100, maxInspectionWidth)
		l.inspectionHeight = p.height
		l.listWidth -= l.inspectionWidth + dividerWidth
	case isShown && p.height > minListHeight+1:
		l.listHeight = max(p.height/2, minListHeight)
		l.inspectionWidth = p.width
		l.inspectionHeight = p.height - l.listHeight - 1
	}

	l.footer = p.footer(l)
	if l.listHeight >= heightForRules {
		l.firstRow++
		l.footer = append([]string{p.rule(l.listWidth)}, l.footer...)
	}
	// The footer's first lines give way before the last row does.
	l.footer = l.footer[max(len(l.footer)-max(l.listHeight-l.firstRow-1, 0), 0):]
	l.rows = max(l.listHeight-l.firstRow-len(l.footer), 0)
	return l
}

// View draws exactly a screenful.
func (p *Picker) View() tea.View {
	l := p.layout()
	lines := make([]string, p.height)
	prompt, cursor := p.promptLine(l.listWidth)
	copy(lines, []string{prompt, p.rule(l.listWidth)}[:l.firstRow])
	if l.rows > 0 {
		copy(lines[l.firstRow:], p.rowLines(l))
		copy(lines[l.firstRow+l.rows:], l.footer)
	}
	for i := range lines {
		lines[i] = printable.Fit(lines[i], l.listWidth)
	}

	inspection := make([]string, l.inspectionHeight)
	copy(inspection, p.visibleInspection(l))
	switch {
	case l.inspectionHeight == 0:
	case l.inspectionHeight < p.height:
		lines[l.listHeight] = p.rule(p.width)
		copy(lines[l.listHeight+1:], inspection)
	default:
		for i := range lines {
			lines[i] = printable.Pad(lines[i], l.listWidth) + p.paint(divider, render.Rule) + inspection[i]
		}
	}

	view := tea.NewView(strings.Join(lines, "\n"))
	view.AltScreen = true
	view.MouseMode = tea.MouseModeCellMotion
	view.Cursor = tea.NewCursor(cursor, 0)
	view.Cursor.Blink = true // With the block's shape, this is the terminal's own cursor.
	return view
}

// promptLine returns the line with the query and the count of rows, and the column of the cursor.
func (p *Picker) promptLine(width int) (line string, cursor int) {
	const minQuery = 8
	count := fmt.Sprintf(" %d/%d ", len(p.list.shown), p.list.total)
	if len(p.search.running) > 0 {
		count = " searching…" + count
	}
	label := p.scopeLabel() + "> "
	if p.search.isOn {
		label = "said in " + label
	}
	if width < printable.Width(label+count)+minQuery {
		count = ""
	}
	label = printable.Fit(label, max(width-minQuery, 2))
	room := max(width-printable.Width(label+count), 1)
	// The query scrolls so that the cursor stays in view.
	before := printable.ClipStart(p.Query.Text[:p.Query.Cursor], max(room-1, 1))
	query := printable.Fit(before+printable.Text(p.Query.Text[p.Query.Cursor:]), room)
	line = p.paint(label, render.Cyan) + printable.Pad(query, room) + p.paint(count, render.Faint)
	return line, printable.Width(label + before)
}

func (p *Picker) scopeLabel() string {
	if p.All {
		return cmp.Or(p.AllLabel, "all sessions")
	}
	return p.nearLabel()
}

func (p *Picker) nearLabel() string {
	if p.list.listing.Here.Repo != "" {
		return "this repository"
	}
	return "this directory"
}

func (p *Picker) rule(width int) string { return p.paint(strings.Repeat("─", width), render.Rule) }

func (p *Picker) paint(text string, style render.Style) string { return style.PaintIf(p.Colour, text) }
