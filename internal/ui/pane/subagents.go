package pane

import (
	"cmp"
	"slices"

	"ompkit/internal/session/event"
)

// noteSubagent takes in the event that is about to be added. Of those that name one sub-agent, the first is its call.
func (v *view) noteSubagent(e *event.Event) {
	if e.Subagent == "" && e.SubagentLink == "" {
		return
	}
	for _, index := range slices.Backward(v.subagentCalls) {
		call := &v.events[index]
		isAnswer := e.Type == event.Result && call.Subagent == "" && call.CallID == e.CallID &&
			cmp.Or(e.SubagentLink, call.SubagentLink) == call.SubagentLink
		if isAnswer || (e.Subagent != "" && call.Subagent == e.Subagent) {
			return
		}
	}
	v.subagentCalls = append(v.subagentCalls, len(v.events))
}

func (v *view) isOnScreen(index int) bool {
	line := v.bodyStart(index)
	return v.shows(line) && line < len(v.lines)
}

// markedCall returns the index of the event whose sub-agent Enter would open, or none. That is
// the one that the user has gone to while it is on the screen, and otherwise the last one there.
func (v *view) markedCall() int {
	if slices.Contains(v.subagentCalls, v.chosenCall) && v.isOnScreen(v.chosenCall) {
		return v.chosenCall
	}
	for _, index := range slices.Backward(v.subagentCalls) {
		if v.isOnScreen(index) {
			return index
		}
	}
	return none
}

// goToCall marks the next call that has a sub-agent, or with a step of -1 the one before. It goes round at either end.
func (v *view) goToCall(step int) {
	count := len(v.subagentCalls)
	if count == 0 {
		return
	}
	at := slices.Index(v.subagentCalls, v.markedCall())
	if at < 0 {
		// No call is on the screen, so the step starts between the ones above it and the ones below.
		compareLine := func(index, top int) int { return v.bodyStart(index) - top }
		at, _ = slices.BinarySearchFunc(v.subagentCalls, v.top, compareLine)
		step = min(step, 0)
	}
	v.chosenCall = v.subagentCalls[(at+step+count)%count]
	v.layOutAround(v.chosenCall)
	line := v.bodyStart(v.chosenCall)
	v.bringIn(line, line)
}
