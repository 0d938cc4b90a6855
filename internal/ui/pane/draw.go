package pane

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/render"
)

func (m *model) draw() tea.View {
	lines := make([]string, 1+m.view.height)
	lines[0] = m.header()
	copy(lines[1:], m.body())
	screen := tea.NewView(strings.Join(append(lines, m.footer()), "\n"))
	screen.AltScreen = true
	return screen
}

// header names the session, behind an arrow for each step that the user has taken into a sub-agent.
func (m *model) header() string {
	layout := m.view.layout
	width := layout.Width
	layout.Width = 0
	heading := layout.Heading(m.session)
	arrows := strings.Repeat("↳ ", m.depth)
	if m.depth > 0 && printable.Width(arrows+heading) > width {
		// A sub-agent's long ID would leave no room for its name.
		name := render.Bold.PaintIf(layout.Colour, printable.Text(m.session.TitleLabel()))
		heading = name + "  " + printable.Text(m.session.ShortID)
	}
	return printable.Fit(arrows+heading, width)
}

// body returns the lines in the window, with the matches and the marked call set apart.
func (m *model) body() []string {
	v := &m.view
	lines := v.visible()
	if m.finder != nil {
		for i := range lines {
			lines[i] = m.finder.highlighted(v.top + i)
		}
	}
	if marked := v.markedCall(); marked != none && m.prompt == nil {
		at := v.bodyStart(marked) - v.top
		// The pointer takes the place of the line's first space.
		lines[at] = render.BoldCyan.PaintIf(v.layout.Colour, "❯") + strings.Replace(lines[at], " ", "", 1)
	}
	return lines
}

// footer returns a line with the keys or the query, and the state. The last keys give way if it is too narrow for all.
func (m *model) footer() string {
	width := m.view.layout.Width
	left := m.keys()
	if m.notice != "" {
		left = []string{m.notice}
	}
	const gapWidth = 2
	right, _ := printable.Pack(m.states(), width-printable.Width(" "+left[0]+" ")-gapWidth)
	right += " "
	if m.notice != "" && printable.Width(" "+m.notice+right)+gapWidth > width {
		right = ""
	}
	room := width - printable.Width(right) - gapWidth
	left[0] = " " + left[0]
	text, _ := printable.Pack(left, room)
	if m.prompt != nil {
		text = m.promptLine(room)
	}
	text = printable.Pad(text, width-printable.Width(right))
	// Reverse video is no colour, and is all that sets the footer apart.
	return render.Reverse.Paint(printable.Fit(text+right, width))
}

// promptLine returns the query, and its keys if there is room.
func (m *model) promptLine(width int) string {
	const keys = "  enter: keep · esc: cancel"
	line := m.prompt.query.Behind(" /", width)
	// The keys stay in one column while the query grows towards them.
	const queryWidth = 24
	padded := printable.Pad(line, queryWidth)
	if printable.Width(padded+keys) > width {
		return line
	}
	return padded + keys
}

// keys returns the hints, the most useful first.
func (m *model) keys() []string {
	v := &m.view
	keys := []string{"esc: back"}
	if m.finder != nil {
		keys = append(keys, "n N: next, previous")
	}
	if v.markedCall() != none {
		keys = append(keys, "enter: open sub-agent")
	}
	if len(v.subagentCalls) > 1 || (len(v.subagentCalls) == 1 && v.markedCall() == none) {
		keys = append(keys, "tab: next sub-agent")
	}
	fold := "u: unfold"
	if v.layout.Unfold {
		fold = "u: fold"
	}
	return append(keys, "/: search", fold, "↑↓ pgup pgdn: scroll", "g G: start, end")
}

// states returns how the search stands, if there is one, and how the tail does.
func (m *model) states() (states []string) {
	v := &m.view
	if m.loading {
		return []string{"reading…"}
	}
	if m.finder != nil {
		states = append(states, m.finder.tally())
	}
	switch {
	case m.stopped:
		return append(states, "stopped")
	case m.interrupted:
		return append(states, "reconnecting…")
	case m.prompt != nil && m.finder != nil:
		return states // The query needs the room.
	case !v.following:
		return append(states, v.below())
	}
	return append(states, "live")
}
