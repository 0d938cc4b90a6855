package launcher

import (
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/render"
)

// menuBody returns the open menu's text, its query and as many of its items as fit.
func (m *model) menuBody(height int) []line {
	items, _ := m.menu.look()
	above := m.aboveItems(len(items), height)
	return append(above, window(m.itemLines(items), m.menu.focus, height-len(above))...)
}

// aboveItems returns the menu's text and query. The text gives way, so that the query and some items stay in view.
func (m *model) aboveItems(items, height int) []line {
	var text []line
	if m.menu.text != nil {
		text = m.wrap(m.menu.text(), render.Yellow)
	}
	leaving := func(lines int) []line { return text[:min(len(text), max(height-lines, 0))] }
	if m.menu.hasQuery() {
		const queryAndOneItem = 2
		query := m.menu.query.Behind(m.paint(m.menu.prompt+"> ", render.Cyan), m.room())
		return append(leaving(queryAndOneItem), line{text: query})
	}
	const fewItems = 3
	text = leaving(min(items, fewItems))
	if len(text) > 0 && len(text)+items < height {
		text = append(text, line{})
	}
	return text
}

func (m *model) itemLines(items []item) []line {
	u := m.menu
	labelWidth := 0
	for _, it := range items {
		labelWidth = max(labelWidth, printable.Width(printable.Text(it.label)))
	}
	labelWidth = min(labelWidth, m.room()*2/3)
	const pointerAndMark = 4
	longestLabel := max(m.room()-pointerAndMark, 1)

	var lines []line
	for i, it := range items {
		focused := i == u.focus
		style := render.Plain
		if focused {
			style = render.BoldCyan
		}
		mark := "  "
		if it.current {
			mark = "● "
		}
		label := m.paint(printable.Pad(printable.ClipStart(it.label, longestLabel), labelWidth), style)
		detail := m.paint(printable.Text(it.detail), render.Faint)
		lines = append(lines, line{
			text:  m.pointer(focused) + mark + label + "  " + detail,
			focus: func() { u.focus = i },
		})
	}
	return lines
}

// menuBottom keeps in view which session is at stake, and says what Enter will do.
func (m *model) menuBottom() (bottom []line) {
	_, focused := m.menu.look()
	switch {
	case m.attempt != nil && !focused.launches:
		bottom = plain(m.paint(m.describe("", m.attempt.request, ""), render.Yellow))
	case m.attempt == nil && m.request.Resume != nil:
		bottom = plain(m.paint(render.Titled("Pending: ", m.request.Resume.Session, m.room()), render.Yellow))
	}
	bottom = append(bottom, m.hintLine(append([]string{"esc: back"}, m.menu.hints...)...))
	switch {
	case focused.launches:
		return append(bottom, plain(m.launchLine(m.attempt.request, focused.enter))...)
	case focused.enter == "":
		return append(bottom, plain(m.paint("enter: nothing", render.Faint))...)
	}
	return append(bottom, plain(m.paint("enter: "+printable.Text(focused.enter), render.Bold))...)
}
