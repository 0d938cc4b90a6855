package pane

import (
	"slices"
	"sort"
	"strings"

	"ompkit/internal/session/event"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/outline"
	"ompkit/internal/ui/transcript"
)

// none stands for the index of an event where there is no such event.
const none = -1

// view is a window onto a transcript.
type view struct {
	layout transcript.Layout
	height int

	events     []event.Event
	transcript transcript.Transcript
	lines      []string
	// starts has the index of each event's first line.
	starts []int
	// opened is the one event that is unfolded to show a match, and closedLines are the lines that it had before.
	opened      int
	closedLines []string
	// subagentCalls has the index of each event that starts a sub-agent, and chosenCall the one that the user went to.
	subagentCalls []int
	chosenCall    int

	top int
	// following says that the window stays at the end as events are added.
	following bool
}

// window is where the window is, in terms that outlast a change of the lines.
type window struct {
	// event is at the top, and above is how many of its lines are scrolled out.
	event, above int
	following    bool
}

func newView(layout transcript.Layout) view {
	return view{layout: layout, opened: none, chosenCall: none, following: true}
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

// relayOut lays the events out anew, and keeps the window on the same one.
func (v *view) relayOut() {
	at := v.window()
	at.above = 0
	v.reset(v.events)
	v.moveTo(at)
}

// extend replaces the events with a history that begins earlier, and returns how many now come before the old ones.
func (v *view) extend(events []event.Event) (earlier int) {
	earlier = len(events) - len(v.events)
	if len(v.events) > 0 && v.events[0].Cursor != "" {
		// The session may have grown at its end too.
		if at := slices.IndexFunc(events, func(e event.Event) bool { return e.Cursor == v.events[0].Cursor }); at >= 0 {
			earlier = at
		}
	}
	at := v.window()
	at.event += earlier
	if v.chosenCall != none {
		v.chosenCall += earlier
	}
	v.reset(events)
	v.moveTo(at)
	return earlier
}

func (v *view) reset(events []event.Event) {
	v.events = make([]event.Event, 0, len(events))
	v.lines = nil
	v.starts = nil
	v.opened = none
	v.subagentCalls = nil
	v.transcript = transcript.Transcript{Layout: v.layout}
	v.add(events...)
}

func (v *view) window() window {
	if len(v.events) == 0 {
		return window{following: true}
	}
	index := v.eventAt(v.top)
	return window{event: index, above: v.top - v.starts[index], following: v.following}
}

func (v *view) moveTo(at window) {
	v.following = at.following
	if len(v.events) > 0 {
		index := min(max(at.event, 0), len(v.events)-1)
		v.top = v.starts[index] + min(at.above, max(len(v.linesOf(index))-1, 0))
	}
	v.scroll(0)
}

// eventAt returns the index of the event that a line belongs to.
func (v *view) eventAt(line int) int { return max(sort.SearchInts(v.starts, line+1)-1, 0) }

func (v *view) linesOf(index int) []string {
	if index+1 < len(v.starts) {
		return v.lines[v.starts[index]:v.starts[index+1]]
	}
	return v.lines[v.starts[index]:]
}

// leadOf returns how many of an event's lines are the gap and the heading ahead of it. All the others are indented.
func leadOf(lines []string) int {
	isIndented := func(line string) bool { return strings.HasPrefix(printable.WithoutColour(line), " ") }
	if at := slices.IndexFunc(lines, isIndented); at >= 0 {
		return at
	}
	return len(lines)
}

// bodyStart returns an event's first line that is no heading and no gap.
func (v *view) bodyStart(index int) int { return v.starts[index] + leadOf(v.linesOf(index)) }

// open unfolds one event, or with none no event, and folds the one that was opened before.
func (v *view) open(index int) {
	if index == v.opened {
		return
	}
	at := v.window()
	if v.opened != none {
		v.replace(v.opened, v.closedLines)
	}
	v.opened = index
	if index != none {
		v.closedLines = slices.Clone(v.linesOf(index))
		v.replace(index, slices.Concat(v.closedLines[:leadOf(v.closedLines)], v.unfoldedBody(index)))
	}
	v.moveTo(at)
}

// unfoldedBody lays out one event in full. A result depends on what has come since its call, so that is replayed.
func (v *view) unfoldedBody(index int) (lines []string) {
	e := &v.events[index]
	alone := transcript.Transcript{Layout: v.layout}
	if e.Type == event.Result {
		before := v.events[max(index-outline.MaxAwaited, 0):index]
		isItsCall := func(c event.Event) bool { return c.Type == event.Call && outline.KeyOf(&c) == outline.KeyOf(e) }
		if call := slices.IndexFunc(before, isItsCall); call >= 0 {
			for _, earlier := range before[call:] {
				alone.Render(earlier, func(string) {})
			}
		}
	}
	alone.Unfold = true
	alone.Render(*e, func(line string) { lines = append(lines, line) })
	return lines[leadOf(lines):]
}

func (v *view) replace(index int, lines []string) {
	start := v.starts[index]
	old := len(v.linesOf(index))
	v.lines = slices.Replace(v.lines, start, start+old, lines...)
	for i := index + 1; i < len(v.starts); i++ {
		v.starts[i] += len(lines) - old
	}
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

func (v *view) shows(line int) bool { return v.top <= line && line < v.top+v.height }

// bringIn moves the window to some lines, unless it shows both the first and the last.
func (v *view) bringIn(first, last int) {
	if v.shows(first) && v.shows(last) {
		return
	}
	v.following = false
	v.top = first - v.height/3
	v.scroll(0)
}

// visible returns a copy of the lines in the window.
func (v *view) visible() []string {
	return slices.Clone(v.lines[v.top:min(v.top+v.height, len(v.lines))])
}
