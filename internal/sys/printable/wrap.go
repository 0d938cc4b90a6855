package printable

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Extent is a part of a line, in bytes.
type Extent struct{ Start, End int }

// BreakLine divides a line between words into parts of a width, and leaves out the spaces at which it breaks.
// It does not use ansi.Wrap, which would also break at hyphens, and so inside flags, paths and IDs.
//
// Unless strict, an overlong word of ASCII, such as a URL, is left whole so that it can be clicked.
// Any other is broken, since a script such as Chinese has no spaces to break at.
func BreakLine(line string, width int, strict bool) (parts []Extent) {
	var part Extent
	column := 0 // This is where the part's last word ends.
	next := 0   // This is the offset of the next word.
	for word := range strings.SplitSeq(line, " ") {
		start := next
		next += len(word) + 1
		if word == "" {
			continue
		}
		wordWidth := Width(word)
		column += start - part.End + wordWidth
		if column > width {
			if part.End > part.Start {
				parts = append(parts, part)
			}
			part.Start = start
			column = wordWidth
		}
		part.End = start + len(word)
		if wordWidth <= width || (!strict && wordWidth == len(word)) {
			continue
		}
		pieces := strings.Split(ansi.Hardwrap(word, width, true), "\n")
		for _, piece := range pieces[:len(pieces)-1] {
			parts = append(parts, Extent{part.Start, part.Start + len(piece)})
			part.Start += len(piece)
		}
		column = Width(pieces[len(pieces)-1])
	}
	return append(parts, part)
}

// Wrap returns a line as several of a width. Only a word that fits on none is broken, if possible at a slash or hyphen.
func Wrap(line string, width int) (lines []string) {
	for _, part := range BreakLine(line, width, false) {
		lines = append(lines, strings.Split(ansi.Wrap(line[part.Start:part.End], width, "/"), "\n")...)
	}
	return lines
}
