package launcher

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"ompkit/internal/launch"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/render"
)

// line is one line of the screen.
type line struct {
	text  string
	focus func() // what a click on it does, or nil
}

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
	view.AltScreen, view.MouseMode = true, tea.MouseModeCellMotion
	return view
}

// room is the width that a line's text has.
func (m *model) room() int { return max(m.width-2*len(margin), 1) }

// lines returns exactly a screenful. What gives way last is the bottom line.
func (m *model) lines() []line {
	body, bottom := m.generator, m.generatorBottom()
	if m.menu != nil {
		body, bottom = m.menuBody, m.menuBottom()
	}
	top := plain(m.header())
	const roomy = 16
	if m.height >= roomy {
		rule := m.paint(strings.Repeat("─", m.room()), render.Faint)
		top, bottom = append(top, plain(rule)...), append(plain(rule), bottom...)
	}
	bottom = bottom[max(len(bottom)-max(m.height-len(top)-1, 1), 0):]
	middle := make([]line, max(m.height-len(top)-len(bottom), 0))
	copy(middle, body(len(middle)))
	all := slices.Concat(top, middle, bottom)
	return all[len(all)-m.height:]
}

// header has the collapsed history at its left.
func (m *model) header() string {
	if m.menu != nil {
		return m.paint(printable.Text(m.menu.title), render.Bold)
	}
	const hint = "▸ history (tab)"
	name := printable.ClipStart(m.tilde(m.planner.Env.Dir), max(m.room()-printable.Width(hint)-2, 1))
	gap := strings.Repeat(" ", max(m.room()-printable.Width(hint+name), 1))
	return m.paint(hint, render.Cyan) + gap + m.paint(name, render.Faint)
}

// action returns the bottom line for a key that launches a request. What follows the session gives way first.
func (m *model) action(r launch.Request, end string) string {
	start := "enter: "
	if m.Pretend != "" {
		end = strings.TrimSpace(end + " (" + m.Pretend + ")")
	}
	return m.paint(m.describe(start, r, end), render.BoldGreen)
}

func (m *model) describe(start string, r launch.Request, end string) string {
	head := start + "Launch new " + printable.Text(r.Agent()) + " session"
	if r.Resume != nil {
		const enough = 40 // for an ID and some of a title
		head = render.Titled(start+"Resume ", r.Resume.Session, max(m.room()-printable.Width(" "+end), min(m.room(), enough)))
	}
	const legible = 8
	if left := m.room() - printable.Width(head) - 1; end != "" && left >= min(legible, printable.Width(end)) {
		return head + " " + printable.ClipStart(end, left) // models differ in how their names end
	}
	return printable.Fit(head, m.room())
}

// wrap returns a message as lines that fit.
func (m *model) wrap(text string, style render.Style) (lines []line) {
	for paragraph := range strings.Lines(text) {
		for part := range strings.SplitSeq(ansi.Wrap(printable.Text(strings.TrimSpace(paragraph)), max(m.room()-1, 1), ""), "\n") {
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

func (m *model) keys(hints ...string) line {
	packed, _ := printable.Pack(hints, m.room())
	return line{text: m.paint(packed, render.Faint)}
}

func pad(text string, width int) string {
	return text + strings.Repeat(" ", max(width-printable.Width(text), 0))
}

func (m *model) tilde(path string) string { return printable.Tilde(path, m.Launcher.View.Home) }

func (m *model) paint(text string, style render.Style) string { return style.PaintIf(m.Colour, text) }
