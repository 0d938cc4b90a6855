package picker

import (
	"fmt"
	"strings"
)

// matching says how items are read and searched. The rank is ours, and a fuzzy
// search would find any word in a long enough ID.
func matching() []string {
	return []string{"--read0", "--ansi", "--delimiter=" + fieldSeparator, "--with-nth=2", "--no-sort", "--exact", "--scheme=history"}
}

func (p *Picker) options(l layout, words labels, position, rows int) []string {
	inspection := "down,60%,border-top,wrap,noinfo,hidden"
	if l.inspection > 0 {
		inspection = fmt.Sprintf("right,%d,border-left,wrap,noinfo", l.inspection)
	}
	// Each key closes fzf, and says which it was.
	onRow := func(key string, action Action) string {
		return fmt.Sprintf("--bind=%s:print(%s)+accept-non-empty", key, action)
	}
	always := func(key string, action Action) string { return fmt.Sprintf("--bind=%s:print(%s)+accept", key, action) }

	options := append(matching(),
		"--print0", "--print-query", "--accept-nth=1", "--no-clear", "--no-multi",
		"--layout=reverse", "--info=inline-right", "--highlight-line", "--footer-border=line",
		"--tabstop=1000", "--no-hscroll", "--ellipsis=",
		"--prompt="+words.prompt, "--footer="+strings.Join(words.footer, "\n"), "--query="+p.Query,
		"--with-shell=/bin/sh -c", "--preview=printf '%s\\n' {3}", "--preview-window="+inspection,

		onRow("enter", Choose), onRow("ctrl-t", Read),
		always("ctrl-r", rescope), always("ctrl-l", Refresh), always("esc", Back), always("resize", refit),
		"--bind=ctrl-o:toggle-preview",
		"--bind=double-click:ignore", // it would do what Enter does
		"--bind=ctrl-z:ignore",       // no shell is there to continue it
		"--bind=change:first",
	)
	// Reading all the items first spares a flicker, and is the only way to begin at another than the first.
	const quicklyRead = 1000
	if position > 1 || rows <= quicklyRead {
		options = append(options, "--sync", fmt.Sprintf("--bind=load:pos(%d)+unbind(load)", max(position, 1)))
	}
	if !p.Alone {
		options = append(options, onRow("ctrl-e", Customize), always("tab", Collapse))
	}
	if words.header != "" { // the list is empty, and fzf would close for any of these
		options = append(options, "--header="+words.header, "--bind=enter,ctrl-t,ctrl-e:ignore")
	}
	if p.Colour {
		return append(options, "--color=16,footer:-1")
	}
	return append(options, "--color=bw,footer:-1,footer-bg:-1,footer-border:-1") // which --no-color would leave black
}
