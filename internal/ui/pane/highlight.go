package pane

import (
	"cmp"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/render"
)

// matchStyles returns the style of the current match, and that of the others. Without colour nothing else is
// underlined, so that can stand for a match.
func matchStyles(colour bool) (current, other render.Style) {
	if colour {
		return render.Reverse.With(render.Yellow).With(render.Bold).With(render.Underline), render.Reverse
	}
	return render.Reverse, render.Underline.With(render.Bold)
}

// highlighted returns one of the view's lines with its matches set apart.
func (f *finder) highlighted(line int) string {
	v := f.view
	plain := printable.WithoutColour(v.lines[line])
	if !isIndented(plain) {
		return v.lines[line]
	}
	styles := make([]render.Style, len(plain))
	mark := func(at extent, style render.Style) {
		for i := at.start; i < at.end; i++ {
			styles[i] = style
		}
	}
	current, other := matchStyles(v.layout.Colour)
	if f.total > 0 {
		// What was said once may be shown again, as in a diff. It is no further match, but the eye expects a mark.
		for _, at := range f.matcher.In(plain) {
			mark(extent{at[0], at[1]}, other)
		}
	}
	index := v.eventAt(line)
	for nth, at := range f.placement(index).inLine(line-v.starts[index], plain) {
		if f.hasCurrent && f.at == (position{index, nth}) {
			mark(at, current)
		} else {
			mark(at, other)
		}
	}
	return overpaint(v.lines[line], styles)
}

// overpaint gives each byte of a line's plain text the style that is listed for it, and leaves its own where none is.
func overpaint(line string, styles []render.Style) string {
	var painted strings.Builder
	own := "" // This is the sequences that give the line its own style at this point.
	over := render.Plain
	for line != "" {
		piece, width, size, _ := ansi.DecodeSequence(line, ansi.NormalState, nil)
		line = line[size:]
		if piece[0] == ansi.ESC {
			own += piece
			if piece == ansi.ResetStyle {
				own = ""
			}
			if over == render.Plain {
				painted.WriteString(piece)
			}
			continue
		}
		// A character is never divided, nor parted from an accent that follows it.
		if style := cmp.Or(styles[:size]...); style != over && width > 0 {
			over = style
			painted.WriteString(ansi.ResetStyle)
			if over == render.Plain {
				painted.WriteString(own)
			} else {
				painted.WriteString(strings.TrimSuffix(over.Paint(""), ansi.ResetStyle))
			}
		}
		painted.WriteString(piece)
		styles = styles[size:]
	}
	if over != render.Plain {
		painted.WriteString(ansi.ResetStyle)
	}
	return painted.String()
}
