package picker

import (
	"fmt"
	"strings"
)

// matchingOptions say how items are read and searched. The rank is ours, and a fuzzy
// search would find any word in a long enough ID.
func matchingOptions() []string {
	return []string{
		"--read0", "--ansi", "--delimiter=" + fieldSeparator, "--with-nth=2",
		"--no-sort", "--exact", "--scheme=history",
	}
}

// closeOnRow binds a key to close fzf and print an action, provided that a row has the focus.
func closeOnRow(key string, action Action) string {
	return fmt.Sprintf("--bind=%s:print(%s)+accept-non-empty", key, action)
}

// closeAlways binds a key to close fzf and print an action, even if no row matches.
func closeAlways(key string, action Action) string {
	return fmt.Sprintf("--bind=%s:print(%s)+accept", key, action)
}

// options returns fzf's arguments for a list of so many rows, with the focus at a position that counts from 1.
func (p *Picker) options(l layout, words labels, position, rows int) []string {
	inspection := "down,60%,border-top,wrap,noinfo,hidden"
	if l.inspectionWidth > 0 {
		inspection = fmt.Sprintf("right,%d,border-left,wrap,noinfo", l.inspectionWidth)
	}
	options := append(matchingOptions(),
		"--print0", "--print-query", "--accept-nth=1", "--no-clear", "--no-multi",
		"--layout=reverse", "--info=inline-right", "--highlight-line", "--footer-border=line",
		"--tabstop=1000", "--no-hscroll", "--ellipsis=",
		"--prompt="+words.prompt, "--footer="+strings.Join(words.footer, "\n"), "--query="+p.Query,
		"--with-shell=/bin/sh -c", "--preview=printf '%s\\n' {3}", "--preview-window="+inspection,

		closeOnRow("enter", Choose), closeOnRow("ctrl-t", Read),
		closeAlways("ctrl-r", rescope), closeAlways("ctrl-l", Refresh),
		closeAlways("esc", Back), closeAlways("resize", reopen),
		"--bind=ctrl-o:toggle-preview",
		"--bind=double-click:ignore", // A double click would do what Enter does.
		"--bind=ctrl-z:ignore",       // No shell is there to continue a suspended fzf.
		"--bind=change:first",
	)
	// Reading all the items first spares a flicker, and is the only way to begin at another than the first.
	const quicklyRead = 1000
	if position > 1 || rows <= quicklyRead {
		options = append(options, "--sync", fmt.Sprintf("--bind=load:pos(%d)+unbind(load)", max(position, 1)))
	}
	if !p.Standalone {
		options = append(options, closeOnRow("ctrl-e", Customize), closeAlways("tab", Collapse))
	}
	if words.emptyNotice != "" {
		// With an empty list, fzf would close for any of these keys.
		options = append(options, "--header="+words.emptyNotice, "--bind=enter,ctrl-t,ctrl-e:ignore")
	}
	if p.Colour {
		return append(options, "--color=16,footer:-1")
	}
	// The option --no-color would leave the footer black.
	return append(options, "--color=bw,footer:-1,footer-bg:-1,footer-border:-1")
}
