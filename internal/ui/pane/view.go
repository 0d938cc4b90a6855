package pane

import (
	"slices"
	"sort"
	"strings"

	"ompkit/internal/session/event"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/transcript"
)

// none stands for the index of an event where there is no such event.
const none = -1

// view is a window onto a transcript.
type view struct {
	layout transcript.Layout
	height int

	events []event.Event
	lines  []string
	// starts has the index of each event's first line.
	starts []int
	// isLaidOut says of each block of events that its lines are up to date. Those in and next to the window are.
	isLaidOut []bool
	// transcript has laid out the last block, and goes on with the events that are added.
	transcript *transcript.Transcript
	// opened is the one event that is unfolded to show a match.
	opened int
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
	return view{
		layout:     layout,
		transcript: &transcript.Transcript{Layout: layout},
		opened:     none,
		chosenCall: none,
		following:  true,
	}
}

func (v *view) add(events ...event.Event) {
	for _, e := range events {
		v.enter(e, true)
		v.transcript.Render(e, func(line string) { v.lines = append(v.lines, line) })
	}
	v.scroll(0)
}

// enter appends an event, whose lines are still to come.
func (v *view) enter(e event.Event, isLaidOut bool) {
	if len(v.events)%blockEvents == 0 {
		v.isLaidOut = append(v.isLaidOut, isLaidOut)
	}
	v.noteSubagent(&e)
	v.events = append(v.events, e)
	v.starts = append(v.starts, len(v.lines))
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

// reset takes in other events. Each stands as one blank line until it is laid out.
func (v *view) reset(events []event.Event) {
	v.events = make([]event.Event, 0, len(events))
	v.lines = nil
	v.starts = nil
	v.isLaidOut = nil
	v.opened = none
	v.subagentCalls = nil
	v.top = 0
	for _, e := range events {
		v.enter(e, false)
		v.lines = append(v.lines, "")
	}
	v.relayOut()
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
		at.event = min(max(at.event, 0), len(v.events)-1)
		v.layOutAround(at.event)
		v.top = v.topOf(at)
	}
	v.scroll(0)
}

func (v *view) topOf(at window) int {
	return v.starts[at.event] + min(at.above, max(len(v.linesOf(at.event))-1, 0))
}

// eventAt returns the index of the event that a line belongs to.
func (v *view) eventAt(line int) int { return max(sort.SearchInts(v.starts, line+1)-1, 0) }

// startOf returns an event's first line. The index may be one past the last event.
func (v *view) startOf(index int) int {
	if index == len(v.starts) {
		return len(v.lines)
	}
	return v.starts[index]
}

func (v *view) linesOf(index int) []string { return v.lines[v.starts[index]:v.startOf(index+1)] }

// isIndented tells a line of the conversation from a heading or a gap.
func isIndented(line string) bool { return strings.HasPrefix(printable.WithoutColour(line), " ") }

// bodyStart returns an event's first line that is no heading and no gap.
func (v *view) bodyStart(index int) int {
	return v.starts[index] + max(slices.IndexFunc(v.linesOf(index), isIndented), 0)
}

// scroll moves the window, which follows again once it is moved to the end.
func (v *view) scroll(by int) {
	v.shift(by)
	for v.layOutNear(v.eventAt(v.top), v.eventAt(v.top+v.height)) {
		v.shift(0)
	}
}

func (v *view) shift(by int) {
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
