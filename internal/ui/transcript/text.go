package transcript

import (
	"regexp"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/outline"
	"ompkit/internal/ui/render"
)

// margin holds the prefix of a text's first line, and the prefix of its other lines.
type margin struct{ first, rest string }

const (
	// minText is the narrowest column that text is wrapped into.
	minText = 8
	// foldedWidth is where a folded line is cut if there is no terminal to give a width.
	foldedWidth = 200
)

var (
	fence    = regexp.MustCompile("^\\s*(?:[-*+] +|\\d+[.)] +)?(`{3,}|~{3,})([^`]*)$")
	listItem = regexp.MustCompile(`^ *(?:[-*+>] +|\d{1,3}[.)] +)?`)
)

// asTyped writes Markdown as it was typed. Code and tables keep their lines, and the rest is wrapped.
func (t *Transcript) asTyped(text string, m margin, style render.Style) {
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
	opened := "" // This is the fence of the code block that the line is in, if it is in one.
	for line := range outline.Lines(text) {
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

// fenceOf returns the backticks or tildes of a line that opens or closes a code block,
// and the text after them. For any other line the marker is "".
func fenceOf(line string) (marker, info string) {
	// These cheap tests spare most lines the regular expression.
	if len(line) > foldedWidth || (!strings.Contains(line, "```") && !strings.Contains(line, "~~~")) {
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

// wrap breaks a line between words, keeping the rest of a list's item under its first word.
func (t *Transcript) wrap(line string, width int) string {
	if len(line) <= width {
		return line
	}
	bullet := listItem.FindString(head(line))
	if len(bullet) > width/2 {
		bullet = ""
	}
	newline := "\n" + strings.Repeat(" ", len(bullet))
	if strings.Contains(bullet, ">") { // A quotation repeats its marker on every line.
		newline = "\n" + bullet
	}
	line = line[len(bullet):]
	var parts []string
	for _, part := range printable.BreakLine(line, max(width-len(bullet), minText), t.BreakCode) {
		parts = append(parts, line[part.Start:part.End])
	}
	return bullet + strings.Join(parts, newline)
}

// code makes safe a line that is not to be wrapped between words. With
// BreakCode it breaks the line at the width, and marks each break with "↵".
func (t *Transcript) code(line string, width int) string {
	line = printable.Code(line)
	if !t.BreakCode {
		return line
	}
	line = expandTabs(line)
	if len(line) <= width || printable.Width(line) <= width {
		return line
	}
	return strings.ReplaceAll(ansi.Hardwrap(line, max(width-1, minText), true), "\n", "↵\n")
}

func expandTabs(line string) string { return strings.ReplaceAll(line, "\t", "    ") }

// verbatim writes all of a tool's input or output.
func (t *Transcript) verbatim(text, margin string, style render.Style) {
	for line := range outline.Lines(text) {
		t.wholeLine(printable.WithoutColour(line), margin, style)
	}
}

// wholeLine writes a line of code, however long it is.
func (t *Transcript) wholeLine(line, margin string, style render.Style) {
	for part := range strings.SplitSeq(t.code(line, t.Width-printable.Width(margin)), "\n") {
		t.line(t.paint(margin+part, style))
	}
}

// cutLine writes as much of a line of code as fits.
func (t *Transcript) cutLine(line, margin string, style render.Style) {
	t.line(t.clip(t.paint(margin+t.shorten(expandTabs(head(line))), style)))
}

// omitted says how many lines are left out, if any are.
func (t *Transcript) omitted(lines int, margin string) {
	if lines > 0 {
		t.cutLine("… "+printable.Count(lines, "more line"), margin, render.Faint)
	}
}

// folded writes so many lines from the start of a text and so many from
// its end, each cut to fit. Between them it says how many are left out.
func (t *Transcript) folded(text string, fromStart, fromEnd int, margin string, style render.Style) {
	write := func(line string) { t.cutLine(printable.WithoutColour(head(line)), margin, style) }
	var last []string
	written := 0
	omitted := 0
	for line := range outline.Lines(text) {
		if written < fromStart {
			if strings.TrimSpace(line) != "" {
				write(line)
				written++
			}
			continue
		}
		last = append(last, line)
		if len(last) > fromEnd {
			last = last[1:]
			omitted++
		}
	}
	t.omitted(omitted, margin)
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

// firstLine returns the first line of a text, shortened. It ends in an ellipsis if the text has more.
func (t *Transcript) firstLine(text string) string {
	first, _, more := strings.Cut(text, "\n")
	first = t.shorten(first)
	if more && !strings.HasSuffix(first, "…") {
		first += " …"
	}
	return first
}

// head returns the start of a line. That is more than any screen shows, but keeps the work on a huge line small.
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
