package launcher

import (
	"fmt"
	"slices"
	"strings"

	"ompkit/internal/launch"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/render"
)

const (
	nameWidth = len("thinking  ")
	// widthForColumns is the width from which the panels stand beside the dials.
	widthForColumns = 110
)

// generatorBody returns the setup, and the open sessions in the room that it leaves.
func (m *model) generatorBody(height int) []line {
	lines := m.setupLines(height)
	return append(lines, plain(m.openLines(height-len(lines))...)...)
}

// setupLines returns the dials, and the panels as far as there is room.
func (m *model) setupLines(height int) []line {
	const heightForPadding = 18
	var padding []line
	if height >= heightForPadding {
		padding = plain("")
	}
	height -= len(padding)

	switch {
	case !m.isTuned():
		return append(padding, m.dialLines(height, m.room())...)
	case m.width >= widthForColumns:
		return append(padding, m.dialsBesidePanels(height)...)
	default:
		return append(padding, m.dialsAbovePanels(height)...)
	}
}

func (m *model) dialsBesidePanels(height int) []line {
	const dialsPercent, maxDialsWidth, gutter = 55, 84, 2
	dialsWidth := min(m.room()*dialsPercent/100, maxDialsWidth)
	lines := m.dialLines(height, dialsWidth)
	for i, panel := range m.panels(height, m.room()-dialsWidth-gutter) {
		if i == len(lines) {
			lines = append(lines, line{})
		}
		lines[i].text = printable.Pad(lines[i].text, dialsWidth+gutter) + panel
	}
	return lines
}

// dialsAbovePanels leaves the panels out unless each of the two can have a line.
func (m *model) dialsAbovePanels(height int) []line {
	const minPanelsHeight = 2
	lines := m.dialLines(height, m.room())
	gap := plain("")
	panelsHeight := height - len(lines) - len(gap)
	if panelsHeight < minPanelsHeight {
		return lines
	}
	return slices.Concat(lines, gap, plain(m.panels(panelsHeight, m.room())...))
}

// dialLines returns as many dials as fit, with the focused one in view.
func (m *model) dialLines(height, width int) []line {
	all := m.dials()
	focus := indexOfDial(all, m.focusedDial)
	var lines []line
	for i, d := range all {
		lines = append(lines, line{
			text:  m.dialLine(d, i == focus, width),
			focus: func() { m.focusedDial = d.name },
		})
	}
	return window(lines, focus, height)
}

// dialLine shows all of a dial's options if they fit, and otherwise the one that it is on.
func (m *model) dialLine(d dial, focused bool, width int) string {
	const pointerWidth, minNote = 2, 8
	room := width - nameWidth - pointerWidth
	style := render.Bold
	if focused {
		style = render.BoldCyan
	}
	shown := m.allOptions(d, m.paint(currentOption(d, width), style), room)
	if printable.Width(shown+strings.TrimRight(" "+d.note, " ")) > room {
		shown = m.paint(currentOption(d, room), style)
		position := fmt.Sprintf(" %d/%d", d.index()+1, len(d.options))
		if d.note == "" && printable.Width(shown+position) <= room {
			shown += m.paint(position, render.Faint)
		}
	}
	if left := room - printable.Width(shown) - 1; d.note != "" && left >= minNote {
		shown += " " + m.paint(printable.Clip(d.note, left), render.Yellow)
	}
	return printable.Fit(m.pointer(focused)+printable.Pad(d.name, nameWidth)+shown, width)
}

// allOptions puts a dial's other options around the current one. It stops once they have overflowed the room, since a
// vault can serve hundreds of models.
func (m *model) allOptions(d dial, current string, room int) string {
	at := d.index()
	var shown string
	for i := 0; i < len(d.options) && printable.Width(shown) <= room; i++ {
		if i == at {
			shown += current
		} else {
			shown += m.paint(" "+printable.Text(d.options[i].label)+" ", render.Faint)
		}
	}
	return shown
}

// currentOption returns the label of the option that a dial is on, between arrows if the dial can be turned.
func currentOption(d dial, width int) string {
	const arrowsWidth = 2
	label := d.options[d.index()].label
	room := max(width-arrowsWidth, 1)
	if d.set == nil {
		return " " + printable.Clip(label, room) + " "
	}
	return "‹" + printable.ClipStart(label, room) + "›"
}

// generatorBottom says where the session will be, or why there will be none, and what Enter does.
func (m *model) generatorBottom() []line {
	bottom := m.wrap(m.notice, render.Yellow)
	if m.problem == nil {
		bottom = append(bottom, m.whereabouts()...)
	} else {
		bottom = append(bottom, m.wrap(explain(m.problem), render.Red)...)
	}
	const headerHintsAndEnter, minDials = 3, 3
	room := max(m.height-headerHintsAndEnter-minDials, 1)
	bottom = bottom[:min(len(bottom), room)]
	return append(bottom, m.hintLine(m.generatorHints()...), line{text: m.generatorEnter()})
}

func (m *model) generatorHints() []string {
	hints := []string{"?: keys"}
	if m.request.Resume != nil {
		hints = append(hints, "x: clear")
	}
	if m.request.Resume != nil && m.request.Resume.Recipe.Path != "" {
		other := "current setup"
		if m.request.AsCurrent {
			other = "as launched"
		}
		hints = append(hints, "c: "+other)
	}
	hints = append(hints, "←→: turn", "b: board")
	if m.canSearchModels() {
		hints = append(hints, "/: models")
	}
	if m.isTuned() {
		hints = append(hints, "v: vaults")
	}
	if m.sandbox != "" {
		hints = append(hints, "u: sandbox")
	}
	return append(hints, "q: quit")
}

// generatorEnter says what Enter will launch, or what it is blocked from launching.
func (m *model) generatorEnter() string {
	if m.needsAnswer() {
		return m.launchLine(m.request, "after a question")
	}
	if m.problem != nil {
		return m.paint(m.describe("blocked: ", m.request, ""), render.BoldRed)
	}
	var with string
	if model := m.planned.Choice.Model; model != "" {
		with = "with " + model
	}
	return m.launchLine(m.request, with)
}

// explain returns an error's message with its hints, one to a line.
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
	if m.request.Resume != nil {
		lines = append(lines, line{text: m.paint(printable.Clip(m.describeRecipe(), m.room()), render.Faint)})
	}
	if args := m.request.Args.Words(); len(args) > 0 {
		masked := printable.Text(printable.Shell(child.Mask(args)...))
		lines = append(lines, line{text: m.paint("with ", render.Faint) + masked})
	}
	return lines
}

// describeRecipe says what the pending target was launched with, and what a change to that will do.
func (m *model) describeRecipe() string {
	if m.request.RecordedTuning() != nil && m.request.Changed != (launch.Changed{}) {
		return "as the dials say from now on; it was launched " + render.Launched(m.request.Resume.Recipe)
	}
	return m.describeSetup(m.request)
}
