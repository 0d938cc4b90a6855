package pane

import (
	"sort"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"ompkit/internal/session/event"
	"ompkit/internal/ui/transcript"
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
func (v *view) seek(find Finder) {
	for i := range v.events {
		match, found := find(&v.events[i])
		if !found {
			continue
		}
		if v.lineOf(i, match) < 0 && v.events[i].Type != event.Message {
			v.layout.Unfold = true
			v.reset(v.events)
		}
		const context = 3
		v.following, v.top = false, max(v.lineOf(i, match)-context, v.starts[i])
		v.scroll(0)
		return
	}
}

// lineOf returns the line with a match in an event, or -1. Wrapping can cut the match, so this counts its first word.
func (v *view) lineOf(index int, match event.Match) int {
	words := strings.Fields(match.Text[match.Start:match.End])
	if len(words) == 0 {
		return v.starts[index]
	}
	end, earlier := len(v.lines), strings.Count(match.Text[:match.Start], words[0])
	if index+1 < len(v.starts) {
		end = v.starts[index+1]
	}
	for line := v.starts[index]; line < end; line++ {
		if earlier -= strings.Count(ansi.Strip(v.lines[line]), words[0]); earlier < 0 {
			return line
		}
	}
	return -1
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
