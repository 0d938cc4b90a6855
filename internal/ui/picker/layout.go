package picker

import (
	"cmp"
	"fmt"
	"strings"

	"ompkit/internal/sys/printable"
	"ompkit/internal/sys/repo"
	"ompkit/internal/ui/render"
)

// layout is how the screen is shared between the list and the inspection.
type layout struct {
	height     int
	list       int // its width
	inspection int // its width, or 0 on a terminal too small for both
}

func newLayout(width, height int) layout {
	const minWidth, minHeight, maxInspection = 100, 14, 80
	if width < minWidth || height < minHeight {
		return layout{height: height, list: width}
	}
	const border = 4 // with its padding
	inspection := min(width*42/100, maxInspection)
	return layout{height: height, list: width - inspection - border, inspection: inspection}
}

// labels are the words around the list.
type labels struct {
	prompt string
	header string // only for an empty list
	footer []string
}

func (p *Picker) labels(l layout, here *repo.Place, shown, all int) labels {
	near, whole := "this directory", cmp.Or(p.Whole, "all sessions")
	if here.Repo != "" {
		near = "this repository"
	}
	words, scope := labels{prompt: near + "> "}, fmt.Sprint("ctrl-r: all ", all)
	switch {
	case p.All:
		words.prompt, scope = whole+"> ", "ctrl-r: "+strings.Replace(near, "repository", "repo", 1)
		if all == 0 {
			words.header = "No sessions yet."
		}
	case shown == 0:
		words.header = "No sessions in " + near + "."
	}

	const margins = 3
	width := l.list - margins
	if p.Pending != nil {
		words.footer = append(words.footer, p.paint(render.Titled("Pending: ", p.Pending, width), render.Yellow))
	}
	if p.Note != "" {
		words.footer = append(words.footer, p.paint(printable.Clip(p.Note, width), render.Faint))
	}
	keys := []string{"ctrl-e: customize", scope, "ctrl-t: read", "tab: collapse", "ctrl-l: refresh"}
	if p.Alone {
		keys = []string{scope, "ctrl-t: read", "esc: leave"}
	}
	if l.inspection == 0 {
		keys = append(keys, "ctrl-o: inspect")
	}
	const roomy = 10
	for lines := 0; len(keys) > 0 && (lines == 0 || lines == 1 && l.height-len(words.footer) >= roomy); lines++ {
		var line string
		line, keys = printable.Pack(keys, width)
		words.footer = append(words.footer, p.paint(line, render.Faint))
	}
	words.footer = append(words.footer, p.paint(printable.Clip("enter: "+p.Enter, width), render.Bold))
	return words
}

func (p *Picker) paint(text string, style render.Style) string { return style.PaintIf(p.Colour, text) }
