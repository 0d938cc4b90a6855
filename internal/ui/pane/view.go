package pane

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"ompkit/internal/session/event"
	"ompkit/internal/ui/render"
	"ompkit/internal/ui/transcript"
)

// view is a window onto a transcript.
type view struct {
	layout transcript.Layout
	height int

	events     []event.Event
	transcript transcript.Transcript
	lines      []string
	// starts has the index of each event's first line.
	starts []int
	// subagentCalls has the index of each event that starts a sub-agent, and chosenCall the one that the user went to.
	subagentCalls []int
	chosenCall    int

	top int
	// following says that the window stays at the end as events are added.
	following bool
}

func (v *view) add(events ...event.Event) {
	for _, e := range events {
		v.noteSubagent(&e)
		v.events = append(v.events, e)
		v.starts = append(v.starts, len(v.lines))
		v.transcript.Render(e, func(line string) { v.lines = append(v.lines, line) })
	}
	v.scroll(0)
}

// reset lays out events that end as the present ones do, and keeps the window on the same one.
func (v *view) reset(events []event.Event) {
	topEvent := max(sort.SearchInts(v.starts, v.top+1)-1, 0)
	fromEnd := len(v.starts) - topEvent
	following := v.following
	if v.chosenCall > 0 {
		v.chosenCall += len(events) - len(v.events)
	}

	v.events = nil
	v.lines = nil
	v.starts = nil
	v.subagentCalls = nil
	v.transcript = transcript.Transcript{Layout: v.layout}
	v.add(events...)

	v.following = following
	if !following && fromEnd > 0 && len(events) > 0 {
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
		const linesAbove = 3
		v.following = false
		v.top = max(v.lineOf(i, match)-linesAbove, v.starts[i])
		v.scroll(0)
		return
	}
}

// lineOf returns the line with a match in an event, or -1. Wrapping can cut the match, so it is found by
// counting how often its first word occurs before it.
func (v *view) lineOf(index int, match event.Match) int {
	words := strings.Fields(match.Text[match.Start:match.End])
	if len(words) == 0 {
		return v.starts[index]
	}
	// Styled prose is shown without its Markdown marks.
	word := cmp.Or(strings.Trim(words[0], "*_`#~"), words[0])
	earlier := strings.Count(match.Text[:match.Start], word)
	end := len(v.lines)
	if index+1 < len(v.starts) {
		end = v.starts[index+1]
	}
	for line := v.starts[index]; line < end; line++ {
		earlier -= strings.Count(ansi.Strip(v.lines[line]), word)
		if earlier < 0 {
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

// visible returns the lines in the window, of which that of the marked call is in reverse video.
func (v *view) visible() []string {
	lines := slices.Clone(v.lines[v.top:min(v.top+v.height, len(v.lines))])
	if marked := v.markedCall(); marked >= 0 && v.callLine(marked) < len(v.lines) {
		at := v.callLine(marked) - v.top
		lines[at] = render.Reverse.Paint(ansi.Strip(lines[at]))
	}
	return lines
}
