package pane

import (
	"slices"
	"sort"

	"github.com/charmbracelet/x/ansi"

	"ompkit/internal/event"
	"ompkit/internal/transcript"
)

// view is a window onto a transcript.
type view struct {
	layout transcript.Layout
	height int

	events     []event.Event
	transcript transcript.Transcript
	lines      []string
	starts     []int // the first line of each event

	top       int
	following bool // the window stays at the end
}

func (v *view) add(events ...event.Event) {
	for _, e := range events {
		v.starts = append(v.starts, len(v.lines))
		v.transcript.Render(e, func(line string) { v.lines = append(v.lines, line) })
	}
	v.events = append(v.events, events...)
	v.scroll(0)
}

// reset lays out events that end as the present ones do, and keeps the window on the same one.
func (v *view) reset(events []event.Event) {
	fromEnd := len(v.starts) - max(sort.SearchInts(v.starts, v.top+1)-1, 0)
	following := v.following
	v.events, v.lines, v.starts = nil, nil, nil
	v.transcript = transcript.Transcript{Layout: v.layout}
	v.add(events...)
	if v.following = following; !following && fromEnd > 0 && len(events) > 0 {
		v.top = v.starts[max(len(events)-fromEnd, 0)]
	}
	v.scroll(0)
}

// seek moves the window to the first match, and unfolds if that is what it takes to show it.
func (v *view) seek(sought Finder) {
	first := slices.IndexFunc(v.events, func(e event.Event) bool { return sought.Matches(&e) })
	if first < 0 {
		return
	}
	within := func() int {
		end := len(v.lines)
		if first+1 < len(v.starts) {
			end = v.starts[first+1]
		}
		return slices.IndexFunc(v.lines[v.starts[first]:end], func(line string) bool { return sought.MatchesLine(ansi.Strip(line)) })
	}
	if within() < 0 && v.events[first].Type != event.Message {
		v.layout.Unfold = true
		v.reset(v.events)
	}
	const context = 3
	v.following, v.top = false, v.starts[first]+max(within()-context, 0)
	v.scroll(0)
}

// scroll moves the window, which follows again once it is moved to the end.
func (v *view) scroll(by int) {
	end := max(len(v.lines)-v.height, 0)
	if v.following {
		v.top = end
	}
	v.top = min(max(v.top+by, 0), end)
	v.following = v.top == end
}

func (v *view) visible() []string { return v.lines[v.top:min(v.top+v.height, len(v.lines))] }
