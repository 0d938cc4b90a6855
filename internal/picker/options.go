package picker

import (
	"fmt"
	"strconv"

	"ompkit/internal/render"
)

// What fzf prints to say which key ended it. --expect is of no use for this,
// as it ignores the guards below.
const (
	chooseAction = "choose"
	scopeAction  = "scope"
)

// fzf has no names for the start and end of a paste, so these two keys hold
// their bindings until Main moves them.
const (
	pasteBegin = "f11"
	pasteEnd   = "f12"
)

// Enter must mean "the row that I am looking at", and never be part of a paste
// or of keys typed ahead. So it is off until the list has caught up with the
// query. It comes back on from a background command, because fzf then handles
// all keys that are already waiting first.
const (
	disarm = "unbind(enter)+bg-cancel"
	arm    = "bg-transform{echo 'rebind(enter)'}"
)

// The inspection gives way on a terminal too small for both it and the list.
const fitInspection = `transform:[ "$FZF_LINES" -ge 16 ] || [ "$FZF_COLUMNS" -ge 110 ] && echo show-preview || echo hide-preview`

func (p Picker) options(query string, position, shown int) []string {
	prompt, header := p.labels(shown)
	options := []string{
		"--read0", "--print0", "--print-query", "--sync", "--no-clear", "--ansi",
		"--delimiter=" + fieldSeparator, "--with-nth=2", "--accept-nth=1",
		// The rank is ours, and a fuzzy match finds any word in a long enough ID.
		"--no-sort", "--exact", "--scheme=history", "--no-multi",
		"--layout=reverse", "--info=inline-right", "--highlight-line",
		"--tabstop=1000", "--no-hscroll", "--ellipsis=",
		"--prompt=" + prompt, "--header=" + header, "--query=" + query,

		"--with-shell=/bin/sh -c", "--preview=printf '%s\\n' {3}",
		"--preview-window=right,42%,border-left,wrap,noinfo,<48(down,9,border-top,wrap,noinfo)",

		"--bind=enter:print(" + chooseAction + ")+accept-non-empty",
		`--bind=ctrl-r:transform:echo "print(` + scopeAction + ` $FZF_POS)+accept"`,
		"--bind=double-click:ignore", // it would do what Enter does
		"--bind=load:pos(" + strconv.Itoa(position) + ")+unbind(load)",
		"--bind=start:unbind(enter)+" + fitInspection,
		"--bind=resize:" + fitInspection,
		"--bind=change:" + disarm + "+first",
		"--bind=result:" + arm,
		fmt.Sprintf("--bind=%s:%s+unbind(result,ctrl-r)", pasteBegin, disarm),
		fmt.Sprintf("--bind=%s:rebind(result,ctrl-r)+%s", pasteEnd, arm),
	}
	if shown == 0 { // fzf would take Enter on an empty list for a wish to leave
		options = append(options, "--bind=enter:ignore")
	}
	if p.Footer != "" {
		options = append(options, "--footer="+render.Text(p.Footer))
	}
	if p.Colour {
		return append(options, "--color=16")
	}
	return append(options, "--no-color")
}
