package picker

import (
	"strconv"

	"ompkit/internal/render"
)

// What fzf prints to say which key ended it.
const (
	chooseAction = "choose"
	scopeAction  = "scope"
	readAction   = "read"
)

// The inspection gives way on a terminal too small for both it and the list.
const fitInspection = `transform:[ "$FZF_LINES" -ge 16 ] || [ "$FZF_COLUMNS" -ge 110 ] && echo show-preview || echo hide-preview`

// matching says how items are read and searched. The rank is ours, and a fuzzy
// search would find any word in a long enough ID.
func matching() []string {
	return []string{"--read0", "--ansi", "--delimiter=" + fieldSeparator, "--with-nth=2", "--no-sort", "--exact", "--scheme=history"}
}

func (p Picker) options(query string, position, shown, width int) []string {
	prompt, header := p.labels(shown, width)
	options := append(matching(),
		"--print0", "--print-query", "--accept-nth=1", "--sync", "--no-clear", "--no-multi",
		"--layout=reverse", "--info=inline-right", "--highlight-line",
		"--tabstop=1000", "--no-hscroll", "--ellipsis=",
		"--prompt="+prompt, "--header="+header, "--query="+query,

		"--with-shell=/bin/sh -c", "--preview=printf '%s\\n' {3}",
		"--preview-window=right,42%,border-left,wrap,noinfo,<48(down,9,border-top,wrap,noinfo)",

		"--bind=enter:print("+chooseAction+")+accept-non-empty",
		`--bind=ctrl-r:transform:echo "print(`+scopeAction+` $FZF_POS)+accept"`,
		`--bind=ctrl-t:transform:echo "print(`+readAction+` $FZF_POS)+accept-non-empty"`,
		"--bind=double-click:ignore", // it would do what Enter does
		"--bind=ctrl-z:ignore",       // no shell is there to continue it
		"--bind=change:first",
		"--bind=load:pos("+strconv.Itoa(position)+")+unbind(load)",
		"--bind=start,resize:"+fitInspection,
	)
	if shown == 0 { // fzf would take Enter on an empty list for a wish to leave
		options = append(options, "--bind=enter:ignore,ctrl-t:ignore")
	}
	if p.Footer != "" {
		options = append(options, "--footer="+render.Text(p.Footer))
	}
	if p.Colour {
		return append(options, "--color=16")
	}
	return append(options, "--no-color")
}
