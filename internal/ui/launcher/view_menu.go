package launcher

import (
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/render"
)

func (m *model) menuBody(height int) []line {
	u := m.menu
	items, _ := u.look()
	var above, rows []line
	if u.text != nil {
		above = m.wrap(u.text(), render.Yellow)
	}
	if u.prompt != "" {
		prompt := u.prompt + "> "
		typed := printable.ClipStart(u.query, max(m.room()-len(prompt)-1, 1))
		above = append(above[:min(len(above), max(height-2, 0))], line{text: m.paint(prompt, render.Cyan) + typed + "▏"})
	} else {
		above = above[:min(len(above), max(height-min(len(items), 3), 0))]
	}
	if len(above) > 0 && len(above)+len(items) < height && u.prompt == "" {
		above = append(above, line{})
	}

	width := 0
	for _, it := range items {
		width = min(max(width, printable.Width(printable.Text(it.label))), m.room()*2/3)
	}
	for i, it := range items {
		label, style := pad(printable.ClipStart(it.label, max(m.room()-len("> * "), 1)), width), render.Plain
		if i == u.focus {
			style = render.BoldCyan
		}
		mark := "  "
		if it.current {
			mark = "● "
		}
		text := m.pointer(i == u.focus) + mark + m.paint(label, style) + "  " + m.paint(printable.Text(it.detail), render.Faint)
		rows = append(rows, line{text, func() { u.focus = i }})
	}
	return append(above, window(rows, u.focus, height-len(above))...)
}

// menuBottom keeps in view which session is at stake.
func (m *model) menuBottom() (bottom []line) {
	_, focused := m.menu.look()
	switch {
	case m.attempt != nil && !focused.launches:
		bottom = plain(m.paint(m.describe("", m.attempt.request, ""), render.Yellow))
	case m.attempt == nil && m.request.Resume != nil:
		bottom = plain(m.paint(render.Titled("Pending: ", m.request.Resume.Session, m.room()), render.Yellow))
	}
	bottom = append(bottom, m.keys(append([]string{"esc: back"}, m.menu.hints...)...))
	switch {
	case focused.launches:
		return append(bottom, plain(m.action(m.attempt.request, focused.enter))...)
	case focused.enter == "":
		return append(bottom, plain(m.paint("enter: nothing", render.Faint))...)
	}
	return append(bottom, plain(m.paint("enter: "+printable.Text(focused.enter), render.Bold))...)
}
