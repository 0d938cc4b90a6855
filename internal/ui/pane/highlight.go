package pane

import (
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
	return render.Overpaint(v.lines[line], styles)
}
