package pane

import (
	"fmt"
	"slices"

	"ompkit/internal/session/event"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/outline"
	"ompkit/internal/ui/transcript"
)

// To lay out a huge session takes seconds. So the events are divided into blocks, and a block keeps whatever lines it
// has until the window comes near it.
const (
	blockEvents = 200
	// fewBlocks are all laid out at once, so that the lines of an ordinary session can be counted.
	fewBlocks = 10
	// leadInEvents is how far back a block's headings and calls are traced.
	leadInEvents = 1000
)

// relayOut is for when the layout has changed. It keeps the window on the same event.
func (v *view) relayOut() {
	clear(v.isLaidOut)
	v.opened = none
	v.transcript = &transcript.Transcript{Layout: v.layout}
	for block := range v.isLaidOut {
		if len(v.isLaidOut) <= fewBlocks || block == len(v.isLaidOut)-1 {
			v.layOut(block)
		}
	}
	v.scroll(0)
}

func (v *view) layOutAround(index int) { v.layOutNear(index, index) }

// layOutNear brings the blocks of a run of events and their neighbours up to date, and reports whether any was not.
func (v *view) layOutNear(first, last int) (changed bool) {
	for block := max(first/blockEvents-1, 0); block <= min(last/blockEvents+1, len(v.isLaidOut)-1); block++ {
		if !v.isLaidOut[block] {
			v.layOut(block)
			changed = true
		}
	}
	return changed
}

// layOut replaces the lines of a block, and keeps the window on the same event.
func (v *view) layOut(block int) {
	first := block * blockEvents
	end := min(first+blockEvents, len(v.events))
	at := v.window()
	from := v.starts[first]
	to := v.startOf(end)

	t := v.transcriptAt(first)
	var lines []string
	for index := first; index < end; index++ {
		v.starts[index] = from + len(lines)
		t.Unfold = v.layout.Unfold || index == v.opened
		t.Render(v.events[index], func(line string) { lines = append(lines, line) })
	}
	t.Unfold = v.layout.Unfold
	if end == len(v.events) {
		v.transcript = t
	}

	v.lines = slices.Replace(v.lines, from, to, lines...)
	for index := end; index < len(v.starts); index++ {
		v.starts[index] += len(lines) - (to - from)
	}
	v.isLaidOut[block] = true
	v.top = v.topOf(at)
}

// transcriptAt returns a transcript that knows whose turn it is at an event, and which calls are open. It learns that
// from the events before, without the bulk of them.
func (v *view) transcriptAt(index int) *transcript.Transcript {
	t := &transcript.Transcript{Layout: v.layout}
	t.Colour = false
	for _, e := range v.events[max(index-leadInEvents, 0):index] {
		e.Input = nil
		e.Changes = nil
		if e.Type != event.Call && !outline.Blank(e.Text) {
			e.Text = "-"
		}
		t.Render(e, func(string) {})
	}
	t.Layout = v.layout
	return t
}

// open unfolds one event, or with none no event, and folds the one that was opened before.
func (v *view) open(index int) {
	before := v.opened
	if index == before {
		return
	}
	v.opened = index
	for _, changed := range []int{before, index} {
		if changed != none {
			v.layOut(changed / blockEvents)
		}
	}
	v.scroll(0)
}

// below says how much lies below the window: so many lines or, where those are not known, so many events.
func (v *view) below() string {
	next := v.eventAt(v.top + v.height)
	if slices.Contains(v.isLaidOut[next/blockEvents:], false) {
		return printable.Count(len(v.events)-next, "event") + " below"
	}
	return fmt.Sprintf("%d below", len(v.lines)-v.top-v.height)
}
