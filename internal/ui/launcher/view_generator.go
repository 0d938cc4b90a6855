package launcher

import (
	"fmt"
	"slices"
	"strings"

	"ompkit/internal/sys/child"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/render"
)

const (
	nameWidth = len("thinking  ")
	// From this width on, the panels stand beside the dials.
	widthForColumns = 110
)

// generator returns the dials, and the panels as far as there is room.
func (m *model) generator(height int) []line {
	all, width := m.dials(), m.room()
	beside := m.width >= widthForColumns && m.planner.Tuner(m.request) != nil
	if beside {
		width = min(width*55/100, 84)
	}
	var left []line
	for i, d := range all {
		left = append(left, line{m.dialLine(d, i == m.focusIn(all), width), func() { m.focus = d.name }})
	}
	left = window(left, m.focusIn(all), height)

	const padded = 18
	var gap []line
	if height >= padded {
		gap = plain("")
	}
	switch height -= len(gap); {
	case m.planner.Tuner(m.request) == nil:
	case beside:
		for i, panel := range m.panels(height, m.room()-width-2) {
			if i == len(left) {
				left = append(left, line{})
			}
			left[i].text = pad(left[i].text, width+2) + panel
		}
	case height > len(left)+2:
		left = append(left, plain(append([]string{""}, m.panels(height-len(left)-1, width)...)...)...)
	}
	return append(gap, left...)
}

// dialLine shows all of a dial's options if they fit, and otherwise the one that it is on.
func (m *model) dialLine(d dial, focused bool, width int) string {
	style, room := render.Bold, width-nameWidth-2
	if focused {
		style = render.BoldCyan
	}
	at := d.index()
	value := func(room int) string {
		if d.set == nil {
			return m.paint(" "+printable.Clip(d.options[at].label, max(room-2, 1))+" ", style)
		}
		return m.paint("‹"+printable.ClipStart(d.options[at].label, max(room-2, 1))+"›", style)
	}
	var spread string
	for i := 0; i < len(d.options) && printable.Width(spread) <= room; i++ {
		if i == at {
			spread += value(width)
		} else {
			spread += m.paint(" "+printable.Text(d.options[i].label)+" ", render.Faint)
		}
	}
	if printable.Width(spread+strings.TrimRight(" "+d.note, " ")) > room {
		spread = value(room)
		if count := fmt.Sprintf(" %d/%d", at+1, len(d.options)); d.note == "" && printable.Width(spread+count) <= room {
			spread += m.paint(count, render.Faint)
		}
	}
	const minNote = 8
	if left := room - printable.Width(spread) - 1; d.note != "" && left >= minNote {
		spread += " " + m.paint(printable.Clip(d.note, left), render.Yellow)
	}
	return printable.Fit(m.pointer(focused)+pad(d.name, nameWidth)+spread, width)
}

// generatorBottom says where the session will be, or why there will be none, and what Enter does.
func (m *model) generatorBottom() (bottom []line) {
	if m.problem == nil {
		bottom = m.whereabouts()
	} else {
		bottom = m.wrap(explain(m.problem), render.Red)
	}
	bottom = append(m.wrap(m.notice, render.Yellow), bottom...)
	const minDials = 3
	bottom = bottom[:min(len(bottom), max(m.height-3-minDials, 1))]

	hints := []string{"?: keys", "←→: turn", "/: models"}
	if m.request.Resume != nil {
		hints = slices.Insert(hints, 1, "x: clear")
	}
	if m.planner.Tuner(m.request) != nil {
		hints = append(hints, "v: vaults")
	}
	if m.hasSandbox {
		hints = append(hints, "u: sandbox")
	}
	bottom = append(bottom, m.keys(append(hints, "q: quit")...))
	if m.problem != nil {
		return append(bottom, plain(m.paint(m.describe("blocked: ", m.request, ""), render.BoldRed))...)
	}
	var with string
	if model := m.planned.Choice.Model; model != "" {
		with = "with " + model
	}
	return append(bottom, plain(m.action(m.request, with))...)
}

func explain(err error) string {
	failure := exit.From(err)
	return strings.Join(append([]string{failure.Message}, failure.Hints...), "\n")
}

// whereabouts names the root, the directory and the user's own arguments.
func (m *model) whereabouts() []line {
	fact := func(name, value string) line {
		return line{text: m.paint(name, render.Faint) + printable.ClipStart(value, max(m.room()-len(name), 1))}
	}
	if m.planned.Root == nil {
		return nil
	}
	lines := []line{fact("root ", m.tilde(m.planned.Root.Dir)+" ("+m.planned.DescribeAccount()+")")}
	switch {
	case m.request.NeedsDirectory():
		lines = append(lines, fact("in   ", "a directory that you will be asked for"))
	case m.planned.Dir != m.planner.Env.Dir:
		lines = append(lines, fact("in   ", m.tilde(m.planned.Dir)))
	}
	if args := m.request.Args.Words(); len(args) > 0 {
		lines = append(lines, line{text: m.paint("with ", render.Faint) + printable.Text(printable.Shell(child.Mask(args)...))})
	}
	return lines
}
