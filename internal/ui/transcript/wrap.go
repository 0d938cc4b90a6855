package transcript

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"ompkit/internal/sys/printable"
)

// extent is a part of a line, in bytes.
type extent struct{ start, end int }

// breakLine divides a line between words into parts of a width, and leaves out the spaces at which it breaks.
// It does not use ansi.Wrap, which would also break at hyphens, and so inside flags, paths and IDs.
//
// Unless strict, an overlong word of ASCII, such as a URL, is left whole so that it can be clicked.
// Any other is broken, since a script such as Chinese has no spaces to break at.
func breakLine(line string, width int, strict bool) (parts []extent) {
	var part extent
	column := 0 // This is where the part's last word ends.
	next := 0   // This is the offset of the next word.
	for word := range strings.SplitSeq(line, " ") {
		start := next
		next += len(word) + 1
		if word == "" {
			continue
		}
		wordWidth := printable.Width(word)
		column += start - part.end + wordWidth
		if column > width {
			if part.end > part.start {
				parts = append(parts, part)
			}
			part.start = start
			column = wordWidth
		}
		part.end = start + len(word)
		if wordWidth <= width || (!strict && wordWidth == len(word)) {
			continue
		}
		pieces := strings.Split(ansi.Hardwrap(word, width, true), "\n")
		for _, piece := range pieces[:len(pieces)-1] {
			parts = append(parts, extent{part.start, part.start + len(piece)})
			part.start += len(piece)
		}
		column = printable.Width(pieces[len(pieces)-1])
	}
	return append(parts, part)
}
