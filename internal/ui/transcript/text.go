package transcript

import (
	"regexp"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/render"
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
)

// prose writes Markdown as it was typed. Code and tables keep their lines, and the rest is wrapped.
func (t *Transcript) prose(text string, m margin, style render.Style) {
	write := func(parts string, style render.Style) {
		for part := range strings.SplitSeq(parts, "\n") {
			if part == "" && m.first == m.rest {
				t.line("")
			} else {
				t.line(t.paint(m.first+part, style))
			}
			m.first = m.rest
		}
	}
	width := t.Width - printable.Width(m.rest)
	opened := "" // the fence of the block that the line is in
	for line := range lines(text) {
		marker, info := fenceOf(line)
		switch {
		case marker != "" && opened == "":
			opened = marker
			write(t.code(line, width), render.Faint)
		case opened != "" && strings.HasPrefix(marker, opened) && info == "":
			opened = ""
			write(t.code(line, width), render.Faint)
		case opened != "" || t.Width == 0 || looksLikeCode(line):
			write(t.code(line, width), style)
		default:
			write(t.wrap(printable.Text(line), width), style)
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

// wrap breaks a line between words, keeping the rest of a list's item under its
// first word. ansi.Wrap would also break at hyphens, and so inside flags, paths and IDs.
func (t *Transcript) wrap(line string, width int) string {
	if len(line) <= width {
		return line
	}
	bullet := listItem.FindString(head(line))
	if len(bullet) > width/2 {
		bullet = ""
	}
	newline, width := "\n"+strings.Repeat(" ", len(bullet)), max(width-len(bullet), minText)
	if strings.Contains(bullet, ">") {
		newline = "\n" + bullet
	}
	var wrapped strings.Builder
	wrapped.WriteString(bullet)
	used, gap := 0, 0
	for word := range strings.SplitSeq(line[len(bullet):], " ") {
		if size := printable.Width(word); word != "" {
			if used+gap+size <= width {
				wrapped.WriteString(strings.Repeat(" ", gap))
				size += used + gap
			} else if used > 0 {
				wrapped.WriteString(newline)
			}
			// An overlong URL is left whole, to be clicked. Chinese has no spaces, and is not.
			if size > width && (t.BreakCode || size != len(word)) {
				word = ansi.Hardwrap(word, width, true)
				word, size = strings.ReplaceAll(word, "\n", newline), printable.Width(word[strings.LastIndexByte(word, '\n')+1:])
			}
			wrapped.WriteString(word)
			used, gap = size, 0
		}
		gap++
	}
	return wrapped.String()
}

// code returns a line that is not to be wrapped, made safe.
func (t *Transcript) code(line string, width int) string {
	if line = printable.Code(line); !t.BreakCode {
		return line
	}
	if line = expandTabs(line); len(line) <= width || printable.Width(line) <= width {
		return line
	}
	return strings.ReplaceAll(ansi.Hardwrap(line, max(width-1, minText), true), "\n", "↵\n")
}

func expandTabs(line string) string { return strings.ReplaceAll(line, "\t", "    ") }

// verbatim writes all of a tool's input or output.
func (t *Transcript) verbatim(text, margin string, style render.Style) {
	for line := range lines(text) {
		for part := range strings.SplitSeq(t.code(printable.WithoutColour(line), t.Width-printable.Width(margin)), "\n") {
			t.line(t.paint(margin+part, style))
		}
	}
}

// folded writes some lines from the start of a text and some from its end, each cut to fit, and says how many are left out.
func (t *Transcript) folded(text string, start, end int, margin string, style render.Style) {
	write := func(line string) {
		t.line(t.clip(t.paint(margin+t.shorten(expandTabs(printable.WithoutColour(head(line)))), style)))
	}
	var last []string
	more := 0
	for line := range lines(text) {
		switch {
		case start == 0:
			if last = append(last, line); len(last) > end {
				last, more = last[1:], more+1
			}
		case strings.TrimSpace(line) != "":
			start--
			write(line)
		}
	}
	if more > 0 {
		t.line(t.clip(t.paint(margin+"… "+printable.Count(more, "more line"), render.Faint)))
	}
	for _, line := range last {
		write(line)
	}
}

var preamble = regexp.MustCompile(`\A(?:.{1,80}\n){1,6}?Output:\n`)

// withoutPreamble drops the timings that some tools put ahead of a line "Output:", which would fill the fold.
func withoutPreamble(text string) string {
	if output := text[len(preamble.FindString(head(text))):]; strings.TrimSpace(output) != "" {
		return output
	}
	return text
}

// firstLine returns the start of a text, and shows that there is more.
func (t *Transcript) firstLine(text string) string {
	first, _, more := strings.Cut(text, "\n")
	if first = t.shorten(first); more && !strings.HasSuffix(first, "…") {
		first += " …"
	}
	return first
}

// head returns more of a line than any screen shows, so that the work on a huge one stays small.
func head(line string) string {
	const enough = 8 << 10
	return line[:min(len(line), enough)]
}

// shorten returns the start of a line, made safe.
func (t *Transcript) shorten(line string) string {
	return printable.Clip(head(line), max(t.Width, foldedWidth))
}

// clip cuts a finished line to the width.
func (l Layout) clip(line string) string {
	if l.Width == 0 {
		return line
	}
	return printable.Fit(line, l.Width)
}

func (l Layout) paint(text string, style render.Style) string { return style.PaintIf(l.Colour, text) }
