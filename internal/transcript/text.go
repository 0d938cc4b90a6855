package transcript

import (
	"regexp"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"ompkit/internal/render"
)

// margin is what the first line of a text begins with, and what the others do.
type margin struct{ first, rest string }

const (
	// minText is the narrowest column that text is wrapped into.
	minText = 8
	// foldedWidth cuts a folded line where there is no terminal to do it.
	foldedWidth = 200
)

var (
	fence    = regexp.MustCompile("^\\s*(?:[-*+] +|\\d+[.)] +)?(`{3,}|~{3,})([^`]*)$")
	listItem = regexp.MustCompile(`^ *(?:[-*+>] +|\d{1,3}[.)] +)?`)
	colour   = regexp.MustCompile("\x1b\\[[0-9;:]*m")
)

// prose writes Markdown as it was typed. Code and tables keep their lines, and the rest is wrapped.
func (t *Transcript) prose(text string, m margin, style render.Style) {
	write := func(line string, style render.Style) {
		if line == "" {
			t.line("")
		} else {
			t.line(t.paint(m.first+line, style))
		}
		m.first = m.rest
	}
	opened := "" // the fence of the block that the line is in
	for line := range lines(text) {
		marker, info := fenceOf(line)
		switch {
		case marker != "" && opened == "":
			opened = marker
			write(render.Code(line), render.Faint)
		case opened != "" && strings.HasPrefix(marker, opened) && info == "":
			opened = ""
			write(render.Code(line), render.Faint)
		case opened != "" || t.Width == 0 || looksLikeCode(line):
			write(render.Code(line), style)
		default:
			wrap(render.Text(line), t.Width-ansi.StringWidth(m.rest), func(part string) { write(part, style) })
		}
	}
}

func fenceOf(line string) (marker, info string) {
	if len(line) > foldedWidth || !strings.Contains(line, "```") && !strings.Contains(line, "~~~") {
		return "", ""
	}
	if match := fence.FindStringSubmatch(line); match != nil {
		return match[1], strings.TrimSpace(match[2])
	}
	return "", ""
}

// looksLikeCode reports whether a line outside any fence is indented code or a table's row.
func looksLikeCode(line string) bool {
	indented := strings.HasPrefix(line, "    ") && strings.TrimSpace(listItem.FindString(head(line))) == ""
	return indented || strings.HasPrefix(line, "\t") || strings.HasPrefix(strings.TrimLeft(line, " "), "|")
}

// wrap breaks a line at a width, keeping the rest of a list's item under its first word.
func wrap(line string, width int, write func(string)) {
	if len(line) <= width {
		write(line)
		return
	}
	bullet := listItem.FindString(head(line))
	if len(bullet) > width/2 {
		bullet = ""
	}
	hanging := strings.Repeat(" ", len(bullet))
	for part := range strings.SplitSeq(ansi.Wrap(line[len(bullet):], max(width-len(bullet), minText), ""), "\n") {
		write(bullet + part)
		bullet = hanging
	}
}

// verbatim writes all of a tool's input or output.
func (t *Transcript) verbatim(text, margin string, style render.Style) {
	for line := range lines(text) {
		t.line(t.paint(margin+render.Code(withoutColour(line)), style))
	}
}

// folded writes the first lines of a text that have anything on them, each cut to fit, and says how many more there are.
func (t *Transcript) folded(text string, keep int, margin string, style render.Style) {
	more := 0
	for line := range lines(text) {
		switch {
		case keep == 0:
			more++
		case strings.TrimSpace(line) != "":
			keep--
			t.line(t.clip(t.paint(margin+t.shorten(strings.ReplaceAll(withoutColour(head(line)), "\t", "    ")), style)))
		}
	}
	if more > 0 {
		t.line(t.clip(t.paint(margin+"… "+render.Count(more, "more line"), render.Faint)))
	}
}

// head returns more of a line than any screen shows, so that the work on a huge one stays small.
func head(line string) string {
	const enough = 8 << 10
	return line[:min(len(line), enough)]
}

// shorten returns the start of a line, made safe.
func (t *Transcript) shorten(line string) string {
	return render.Clip(head(line), max(t.Width, foldedWidth))
}

// clip cuts a finished line to the width.
func (l Layout) clip(line string) string {
	if l.Width == 0 {
		return line
	}
	return ansi.Truncate(line, l.Width, "…")
}

// withoutColour drops the colours of a program's output. Any other escape sequence is shown as text.
func withoutColour(text string) string {
	if !strings.Contains(text, "\x1b") {
		return text
	}
	return colour.ReplaceAllString(text, "")
}

func (l Layout) paint(text string, style render.Style) string {
	if !l.Colour {
		return text
	}
	return style.Paint(text)
}
