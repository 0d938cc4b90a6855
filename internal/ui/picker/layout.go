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
	height    int
	listWidth int
	// inspectionWidth is 0 on a terminal that is too small for both.
	inspectionWidth int
}

func newLayout(width, height int) layout {
	const (
		minWidth           = 100
		minHeight          = 14
		inspectionPercent  = 42
		maxInspectionWidth = 80
		borderAndPadding   = 4
	)
	if width < minWidth || height < minHeight {
		return layout{height: height, listWidth: width}
	}
	inspectionWidth := min(width*inspectionPercent/100, maxInspectionWidth)
	return layout{
		height:          height,
		listWidth:       width - inspectionWidth - borderAndPadding,
		inspectionWidth: inspectionWidth,
	}
}

// labels are the words around the list.
type labels struct {
	prompt string
	// emptyNotice stands in for the rows when there are none, and is empty otherwise.
	emptyNotice string
	footer      []string
}

// labels returns the words for a list that shows some of all the rows.
func (p *Picker) labels(l layout, here *repo.Place, shown, all int) labels {
	nearScope := "this directory"
	if here.Repo != "" {
		nearScope = "this repository"
	}
	var words labels
	if p.All {
		words.prompt = cmp.Or(p.AllLabel, "all sessions") + "> "
		words.footer = p.footer(l, strings.Replace(nearScope, "repository", "repo", 1))
		if all == 0 {
			words.emptyNotice = "No sessions yet."
		}
		return words
	}
	words.prompt = nearScope + "> "
	words.footer = p.footer(l, fmt.Sprint("all ", all))
	if shown == 0 {
		words.emptyNotice = "No sessions in " + nearScope + "."
	}
	return words
}

// footer returns the lines below the list, of which the last says what Enter will do.
func (p *Picker) footer(l layout, otherScope string) []string {
	const margins = 3
	width := l.listWidth - margins
	var footer []string
	if p.Pending != nil {
		footer = append(footer, p.paint(render.Titled("Pending: ", p.Pending, width), render.Yellow))
	}
	if p.Note != "" {
		footer = append(footer, p.paint(printable.Clip(p.Note, width), render.Faint))
	}

	// The keys get a second line only where that leaves the list enough of the screen.
	const roomy = 10
	firstLine, otherKeys := printable.Pack(p.keyHints(l, otherScope), width)
	footer = append(footer, p.paint(firstLine, render.Faint))
	if len(otherKeys) > 0 && l.height-len(footer) >= roomy {
		secondLine, _ := printable.Pack(otherKeys, width)
		footer = append(footer, p.paint(secondLine, render.Faint))
	}
	return append(footer, p.paint(printable.Clip("enter: "+p.EnterLabel, width), render.Bold))
}

// keyHints returns the keys in the order of their importance, since the last ones may not fit.
func (p *Picker) keyHints(l layout, otherScope string) []string {
	scope := "ctrl-r: " + otherScope
	keys := []string{"ctrl-e: customize", scope, "ctrl-t: read", "tab: collapse", "ctrl-l: refresh"}
	if p.Standalone {
		keys = []string{scope, "ctrl-t: read", "esc: leave"}
	}
	if l.inspectionWidth == 0 {
		keys = append(keys, "ctrl-o: inspect")
	}
	return keys
}

func (p *Picker) paint(text string, style render.Style) string { return style.PaintIf(p.Colour, text) }
