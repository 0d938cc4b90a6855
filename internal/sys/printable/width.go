package printable

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Ellipsis marks where text has been cut.
const Ellipsis = "…"

// Cut shortens text that is already safe to a width. It drops the end of the text, or with keepEnd the start.
func Cut(text string, width int, keepEnd bool) string {
	excess := Width(text) - width
	switch {
	case excess <= 0:
		return text
	case !keepEnd:
		return ansi.Truncate(text, width, Ellipsis)
	}
	if end := ansi.TruncateLeft(text, excess+1, Ellipsis); Width(end) <= width {
		return end
	}
	return ansi.TruncateLeft(text, excess+2, Ellipsis) // The first cut fell inside a wide character.
}

// Fit cuts a line to a width. The line must already be safe, and may have styles.
func Fit(line string, width int) string {
	if len(line) <= width {
		return line
	}
	return ansi.Truncate(line, max(width, 0), Ellipsis)
}

// Pad adds spaces to a line that is narrower than a width. The line may have styles.
func Pad(line string, width int) string {
	return line + strings.Repeat(" ", max(width-Width(line), 0))
}

// Pack joins as many of the leading phrases as fit in a width, and at least one. It also returns the others.
func Pack(phrases []string, width int) (line string, rest []string) {
	const separator = " · "
	n := min(1, len(phrases))
	for n < len(phrases) && Width(strings.Join(phrases[:n+1], separator)) <= width {
		n++
	}
	return Fit(strings.Join(phrases[:n], separator), width), phrases[n:]
}

// Clip returns Text(s), cut to a width.
func Clip(s string, width int) string { return Cut(Text(s), width, false) }

// ClipStart is Clip for text whose end matters most, such as a path.
func ClipStart(s string, width int) string { return Cut(Text(s), width, true) }

// Width returns how many columns a line takes. Most lines are plain ASCII, and are spared the search for graphemes.
func Width(line string) int {
	for i := range len(line) {
		if line[i] < ' ' || line[i] > '~' {
			return ansi.StringWidth(line)
		}
	}
	return len(line)
}
