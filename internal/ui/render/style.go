// Package render lays sessions out for a terminal: styles, tables, and the lines that describe a session.
package render

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Style is the parameters of an SGR sequence.
type Style string

// These are the few styles in use. They take the terminal's own colours, to suit any theme.
const (
	Plain     Style = ""
	Bold      Style = "1"
	Italic    Style = "3"
	Underline Style = "4"
	Reverse   Style = "7"
	Struck    Style = "9"
	Red       Style = "31"
	Green     Style = "32"
	Yellow    Style = "33"
	Magenta   Style = "35"
	Cyan      Style = "36"

	BoldRed     Style = "1;31"
	BoldCyan    Style = "1;36"
	BoldGreen   Style = "1;32"
	BoldMagenta Style = "1;35"
)

var (
	// Faint is for text that matters less.
	Faint = faintOn(os.Getenv("TERM"), os.Getenv("COLORTERM"))
	// Rule is for the lines that divide a screen.
	Rule = Faint
)

// faintOn returns a middle grey, which has a contrast of 3 to 1 or more on the common dark and light themes.
// A terminal's own dimming gives about 2 to 1 on Solarized, and its bright black is that theme's background.
//
// With only 16 colours the grey would be rounded to white, so such a terminal is left to dim the text itself.
func faintOn(term, colorTerm string) Style {
	if strings.HasSuffix(term, "256color") || colorTerm == "truecolor" || colorTerm == "24bit" {
		return "38;5;244"
	}
	return "2"
}

// With returns the style with another added to it.
func (s Style) With(other Style) Style {
	if s == Plain {
		return other
	}
	if other == Plain || slices.Contains(strings.Split(string(s), ";"), string(other)) {
		return s
	}
	return s + ";" + other
}

// PaintIf is Paint where colour is wanted, and otherwise returns the text as it is.
func (s Style) PaintIf(colour bool, text string) string {
	if !colour {
		return text
	}
	return s.Paint(text)
}

// Paint returns text in the style.
func (s Style) Paint(text string) string {
	if s == Plain {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + ansi.ResetStyle
}

// Focused returns a list's styled row behind a pointer of two columns, and in bold where colour is wanted.
func Focused(colour bool, line string) string {
	const pointer = "▌ "
	if !colour {
		return pointer + line
	}
	bold := ansi.NewStyle().Bold().String()
	line = strings.ReplaceAll(line, ansi.ResetStyle, ansi.ResetStyle+bold)
	return BoldMagenta.Paint(pointer) + bold + line + ansi.ResetStyle
}

// Overpaint gives each byte of a line's plain text the style that is listed for it, and leaves its own where none is.
func Overpaint(line string, styles []Style) string {
	var painted strings.Builder
	own := "" // This is the sequences that give the line its own style at this point.
	over := Plain
	for line != "" {
		piece, width, size, _ := ansi.DecodeSequence(line, ansi.NormalState, nil)
		line = line[size:]
		if piece[0] == ansi.ESC {
			own += piece
			if piece == ansi.ResetStyle {
				own = ""
			}
			if over == Plain {
				painted.WriteString(piece)
			}
			continue
		}
		// A character is never divided, nor parted from an accent that follows it.
		style := cmp.Or(styles[:size]...)
		if style != over && width > 0 {
			over = style
			painted.WriteString(ansi.ResetStyle)
			if over == Plain {
				painted.WriteString(own)
			} else {
				painted.WriteString(strings.TrimSuffix(over.Paint(""), ansi.ResetStyle))
			}
		}
		painted.WriteString(piece)
		styles = styles[size:]
	}
	if over != Plain {
		painted.WriteString(ansi.ResetStyle)
	}
	return painted.String()
}
