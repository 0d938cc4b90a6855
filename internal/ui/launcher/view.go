package launcher

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"ompkit/internal/launch"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/render"
)

// line is one line of the screen.
type line struct {
	text string
	// focus is what a click on the line does. It is nil if a click does nothing.
	focus func()
}

// plain returns lines on which a click does nothing.
func plain(texts ...string) (lines []line) {
	for _, text := range texts {
		lines = append(lines, line{text: text})
	}
	return lines
}

const margin = " "

func (m *model) View() tea.View {
	texts := make([]string, m.height)
	for i, l := range m.lines() {
		texts[i] = printable.Fit(margin+l.text, m.width)
	}
	view := tea.NewView(strings.Join(texts, "\n"))
	view.AltScreen = true
	view.MouseMode = tea.MouseModeCellMotion
	return view
}

// room is the width that a line's text has.
func (m *model) room() int { return max(m.width-2*len(margin), 1) }

// lines returns exactly a screenful. The bottom line is the last to give way on a short screen.
func (m *model) lines() []line {
	body := m.generatorBody
	bottom := m.generatorBottom()
	if m.menu != nil {
		body = m.menuBody
		bottom = m.menuBottom()
	}
	top := plain(m.header())
	const heightForRules = 16
	if m.height >= heightForRules {
		rule := plain(m.paint(strings.Repeat("─", m.room()), render.Rule))
		top = slices.Concat(top, rule)
		bottom = slices.Concat(rule, bottom)
	}
	const minBody = 1
	bottom = lastLines(bottom, max(m.height-len(top)-minBody, 1))
	middle := make([]line, max(m.height-len(top)-len(bottom), 0))
	copy(middle, body(len(middle)))
	return lastLines(slices.Concat(top, middle, bottom), m.height)
}

// lastLines returns at most count lines from the end.
func lastLines(lines []line, count int) []line { return lines[max(len(lines)-count, 0):] }

// header returns the open menu's title, or else the collapsed history and the working directory.
func (m *model) header() string {
	if m.menu != nil {
		return m.paint(printable.Text(m.menu.title), render.Bold)
	}
	const hint = "▸ history (tab)"
	name := printable.ClipStart(m.tilde(m.planner.Env.Dir), max(m.room()-printable.Width(hint)-2, 1))
	gap := strings.Repeat(" ", max(m.room()-printable.Width(hint+name), 1))
	return m.paint(hint, render.Cyan) + gap + m.paint(name, render.Faint)
}

// launchLine returns the bottom line for an Enter that launches a request.
func (m *model) launchLine(r launch.Request, end string) string {
	if m.Pretend != "" {
		end = strings.TrimSpace(end + " (" + m.Pretend + ")")
	}
	return m.paint(m.describe("enter: ", r, end), render.BoldGreen)
}

// describe names a request's session between a start and an end. On a narrow screen the end gives way first.
func (m *model) describe(start string, r launch.Request, end string) string {
	head := start + "Launch new " + printable.Text(r.Agent()) + " session"
	if r.Resume != nil {
		const minHead = 40 // This is enough for an ID and some of a title.
		width := max(m.room()-printable.Width(" "+end), min(m.room(), minHead))
		verb := "Resume "
		if r.Fork {
			verb = "Fork "
		}
		head = render.Titled(start+verb, r.Resume.Session, width)
	}
	const minEnd = 8
	left := m.room() - printable.Width(head) - 1
	if end != "" && left >= min(minEnd, printable.Width(end)) {
		// The end loses its first letters, because models differ in how their names end.
		return head + " " + printable.ClipStart(end, left)
	}
	return printable.Fit(head, m.room())
}

// wrap returns a message as lines that fit.
func (m *model) wrap(text string, style render.Style) (lines []line) {
	for paragraph := range strings.Lines(text) {
		for _, part := range printable.Wrap(printable.Text(strings.TrimSpace(paragraph)), max(m.room()-1, 1)) {
			lines = append(lines, line{text: m.paint(part, style)})
		}
	}
	return lines
}

// window returns as many lines as fit, with one of them in view.
func window(lines []line, focus, height int) []line {
	start := max(min(focus-height/2, len(lines)-height), 0)
	return lines[start:min(start+max(height, 0), len(lines))]
}

func (m *model) pointer(focused bool) string {
	if focused {
		return m.paint("❯ ", render.BoldCyan)
	}
	return "  "
}

// hintLine returns a line with as many of the hints as fit.
func (m *model) hintLine(hints ...string) line {
	packed, _ := printable.Pack(hints, m.room())
	return line{text: m.paint(packed, render.Faint)}
}

func (m *model) tilde(path string) string { return printable.Tilde(path, m.Launcher.View.Home) }

func (m *model) paint(text string, style render.Style) string { return style.PaintIf(m.Colour, text) }
