package monitor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"ompkit/internal/session/status"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/render"
)

const indent = "  "

// layout is how the lines of the screen are shared, from the top: a heading, the table, the peek and a footer.
type layout struct {
	hasRules, hasHeader bool
	firstRow, rows      int
	// peekHeight includes the rule above the peek.
	peekHeight int
	// absences are the footer's lines about other machines.
	absences []string
}

func (m *Monitor) layout() layout {
	const heightForHeader, heightForRules, footerLines, minPeek = 8, 14, 2, 3
	l := layout{hasRules: m.height >= heightForRules, hasHeader: m.height >= heightForHeader, firstRow: 1}
	l.absences = render.Absences(m.absent, m.room(), m.height, m.Colour)
	below := footerLines + len(l.absences)
	if l.hasHeader {
		l.firstRow++
	}
	if l.hasRules {
		l.firstRow++
		below++
	}
	l.rows = max(m.height-l.firstRow-below, 0)
	if m.Peek && l.rows > minPeek {
		room := l.rows
		l.rows = max(min(len(m.entries), room*2/5), 1)
		l.peekHeight = room - l.rows
	}
	return l
}

// View draws exactly a screenful.
func (m *Monitor) View() tea.View {
	l := m.layout()
	rule := m.paint(strings.Repeat("─", m.width), render.Rule)
	lines := []string{m.heading(l)}
	if l.hasRules {
		lines = append(lines, rule)
	}
	lines = filled(append(lines, m.table(l)...), l.firstRow+l.rows)
	if l.peekHeight > 0 {
		lines = append(lines, rule)
		for _, line := range filled(m.peekLines(m.room(), l.peekHeight-1), l.peekHeight-1) {
			lines = append(lines, indent+line)
		}
	}
	if l.hasRules {
		lines = append(lines, rule)
	}
	for _, line := range l.absences {
		lines = append(lines, indent+line)
	}
	lines = append(lines, indent+m.keyLine(), indent+m.enterLine())
	lines = lines[max(len(lines)-m.height, 0):]
	for i := range lines {
		lines[i] = printable.Fit(lines[i], m.width)
	}

	view := tea.NewView(strings.Join(lines, "\n"))
	view.AltScreen = true
	view.MouseMode = tea.MouseModeCellMotion
	return view
}

// filled returns exactly so many lines.
func filled(lines []string, count int) []string {
	exact := make([]string, count)
	copy(exact, lines)
	return exact
}

// room is the width that a line's text has.
func (m *Monitor) room() int { return max(m.width-len(indent), 1) }

// heading counts the sessions by state, and says where the focus is if some are off the screen.
func (m *Monitor) heading(l layout) string {
	heading := cmp.Or(render.Counts(m.entries, m.Colour), "open sessions")
	if m.Narrowed != "" {
		heading += m.paint(" · only "+printable.Text(m.Narrowed), render.Yellow)
	}
	var position string
	if len(m.entries) > l.rows {
		position = fmt.Sprintf(" %d/%d", m.at+1, len(m.entries))
	}
	room := max(m.room()-len(position), 1)
	return indent + printable.Pad(printable.Fit(heading, room), room) + m.paint(position, render.Faint)
}

// table returns the header and the rows that are on the screen, or a line that says why there are none.
func (m *Monitor) table(l layout) (lines []string) {
	switch {
	case !m.hasLooked:
		return nil
	case len(m.entries) == 0:
		return []string{indent + "No session is open."}
	}
	// All the rows have a say in the widths, so that the columns hold still as the user scrolls.
	table := render.Table{Columns: render.OpenColumns, Width: m.room(), Colour: m.Colour, Header: l.hasHeader}
	// So has a session that waits, so that they also hold still as the states change.
	waiting := m.entries[0]
	waiting.Status = status.Status{State: status.Waiting, Reason: status.AwaitsPermission}
	rows := table.Lines(m.Render.OpenCells(append(slices.Clone(m.entries), waiting), m.room()))
	rows = rows[:len(rows)-1]
	if l.hasHeader {
		lines = []string{indent + rows[0]}
		rows = rows[1:]
	}
	for at := m.top; at < min(m.top+l.rows, len(rows)); at++ {
		if at == m.at {
			lines = append(lines, render.Focused(m.Colour, rows[at]))
		} else {
			lines = append(lines, indent+rows[at])
		}
	}
	return lines
}

func (m *Monitor) keyLine() string {
	if m.notice != "" {
		return m.paint(printable.Clip(m.notice, m.room()), render.Yellow)
	}
	peekKey := "ctrl-v: peek"
	if m.Peek {
		peekKey = "ctrl-v: hide"
	}
	keys, _ := printable.Pack([]string{peekKey, "ctrl-t: read", "q: " + m.LeaveLabel}, m.room())
	return m.paint(keys, render.Faint)
}

// enterLine says what Enter will do, or else what is known of where the session is.
func (m *Monitor) enterLine() string {
	switch focused := m.focused(); {
	case focused == nil:
		return ""
	case focused.CanBeJoined():
		return m.paint(printable.Clip("enter: "+render.Joining(focused), m.room()), render.Bold)
	default:
		return printable.Clip("no pane; it is "+focused.Whereabouts(), m.room())
	}
}

func (m *Monitor) paint(text string, style render.Style) string { return style.PaintIf(m.Colour, text) }
