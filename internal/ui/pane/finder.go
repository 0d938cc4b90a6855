package pane

import (
	"fmt"
	"iter"
	"regexp"
	"time"

	"ompkit/internal/conversation/search"
	"ompkit/internal/session/event"
)

// finder is one search through a view's events. It works in short turns, so that keys are answered in between.
type finder struct {
	view    *view
	matcher *search.Matcher
	// searches picks the events that count. If it is nil, all do.
	searches func(*event.Event) bool

	// counts has the number of matches in each event, or uncounted. None before the index counted is uncounted.
	counts  []int
	counted int
	total   int

	// at is the current match or, until there is one, the place from which the first move starts.
	at         position
	hasCurrent bool
	// moves are the steps that the user has asked for and that are still to be taken: 1 forwards, and -1 back.
	moves []int

	// placements is a cache by the index of the event.
	placements map[int]*placement
}

const uncounted = -1

// position is the nth match in an event. It may lie just before the event's first or just after its last.
type position struct{ event, nth int }

func newFinder(v *view, re *regexp.Regexp) *finder {
	return &finder{view: v, matcher: search.NewMatcher(re), at: position{0, -1}, placements: map[int]*placement{}}
}

// restart is for when the view's events have been replaced, and so many have come before the old ones.
func (f *finder) restart(earlier int) {
	f.counts = nil
	f.counted = 0
	f.total = 0
	clear(f.placements)
	f.at.event += earlier
	if f.at.event < 0 || f.at.event >= len(f.view.events) || f.at.nth >= len(f.placement(f.at.event).matches) {
		f.at = position{0, -1}
		f.hasCurrent = false
	}
}

// move asks for the next match, or with a step of -1 the one before. It starts from the window if the user has left
// the current match behind.
func (f *finder) move(step int) {
	if len(f.moves) == 0 && !f.showsCurrent() && len(f.view.lines) > 0 {
		f.hasCurrent = false
		f.at = f.edge(step)
	}
	f.moves = append(f.moves, step)
}

// edge returns the position just outside the window, from which a step leads into it.
func (f *finder) edge(step int) position {
	v := f.view
	line := v.top
	if step < 0 {
		line = min(v.top+v.height, len(v.lines)) - 1
	}
	index := v.eventAt(line)
	line -= v.starts[index]
	placed := f.placement(index)
	lastAbove := -1
	for nth := range placed.matches {
		first, _, shown := placed.linesOf(nth)
		if shown && step < 0 && first > line {
			return position{index, nth}
		}
		if shown && first < line {
			lastAbove = nth
		}
	}
	if step < 0 {
		return position{index, len(placed.matches)}
	}
	return position{index, lastAbove}
}

func (f *finder) isBusy() bool { return len(f.moves) > 0 || f.counted < len(f.view.events) }

// work takes one turn. The moves come first, so that a match is shown before all have been counted.
func (f *finder) work() {
	const turn = 15 * time.Millisecond
	deadline := time.Now().Add(turn)
	for len(f.counts) < len(f.view.events) {
		f.counts = append(f.counts, uncounted)
	}
	for len(f.moves) > 0 {
		if !f.step(f.moves[0], deadline) {
			return
		}
		f.moves = f.moves[1:]
		f.showCurrent()
	}
	for f.counted < len(f.counts) && f.count(f.counted, deadline) {
		if !f.hasCurrent && f.counts[f.counted] > 0 {
			// The first match has come in a live event. The window stays where the user has it.
			f.at = position{f.counted, 0}
			f.hasCurrent = true
		}
		f.counted++
	}
}

// count counts an event's matches if need be, and reports whether there was time for that.
func (f *finder) count(index int, deadline time.Time) bool {
	if f.counts[index] != uncounted {
		return true
	}
	if time.Now().After(deadline) {
		return false
	}
	f.counts[index] = 0
	for range f.matches(&f.view.events[index]) {
		f.counts[index]++
	}
	f.total += f.counts[index]
	return true
}

func (f *finder) matches(e *event.Event) iter.Seq[event.Match] {
	if f.searches != nil && !f.searches(e) {
		return func(func(event.Match) bool) {}
	}
	return f.matcher.All(e)
}

// step goes to the neighbouring match, and round at either end. It reports whether there was time for that.
func (f *finder) step(step int, deadline time.Time) bool {
	events := len(f.counts)
	for distance := 0; distance <= events && events > 0; distance++ {
		index := (f.at.event + step*distance + events) % events
		if !f.count(index, deadline) {
			return false
		}
		nth := 0
		switch {
		case distance == 0:
			nth = f.at.nth + step
		case step < 0:
			nth = f.counts[index] - 1
		}
		if 0 <= nth && nth < f.counts[index] {
			f.at = position{index, nth}
			f.hasCurrent = true
			break
		}
	}
	return true
}

func (f *finder) placement(index int) *placement {
	const maxCached = 1000
	f.view.layOutAround(index)
	if f.placements[index] == nil {
		if len(f.placements) == maxCached {
			clear(f.placements)
		}
		v := f.view
		e := &v.events[index]
		f.placements[index] = place(e, f.matches(e), v.linesOf(index), v.layout.Unfold || index == v.opened)
	}
	return f.placements[index]
}

// currentLines returns the view's first and last line of the current match. If the lines do not show the match, it
// gives the start of the event.
func (f *finder) currentLines() (first, last int, shown bool) {
	first, last, shown = f.placement(f.at.event).linesOf(f.at.nth)
	if !shown {
		start := f.view.bodyStart(f.at.event)
		return start, start, false
	}
	start := f.view.starts[f.at.event]
	return start + first, start + last, true
}

func (f *finder) showsCurrent() bool {
	if !f.hasCurrent {
		return false
	}
	first, _, _ := f.currentLines()
	return f.view.shows(first)
}

// showCurrent moves the window to the current match, and unfolds its event if that is what it takes.
func (f *finder) showCurrent() {
	if !f.hasCurrent {
		return
	}
	if f.view.opened != f.at.event {
		f.open(none)
	}
	if _, _, shown := f.currentLines(); !shown && !f.view.layout.Unfold {
		f.open(f.at.event)
	}
	first, last, _ := f.currentLines()
	f.view.bringIn(first, last)
}

// open forgets all placements, since an event that was hidden changes the lines of the next one too.
func (f *finder) open(index int) {
	if index != f.view.opened {
		clear(f.placements)
		f.view.open(index)
	}
}

// tally returns which match of how many is the current one.
func (f *finder) tally() string {
	switch {
	case f.isBusy():
		return "searching…"
	case f.total == 0:
		return "no match"
	}
	number := f.at.nth + 1
	for _, count := range f.counts[:f.at.event] {
		number += count
	}
	return fmt.Sprintf("%d/%d", number, f.total)
}
