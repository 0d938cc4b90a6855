package pane

import (
	"sort"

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
