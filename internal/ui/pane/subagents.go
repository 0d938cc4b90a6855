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

// callLine returns the line that is marked for an event, which is its first that is no heading and no gap.
func (v *view) callLine(index int) int {
	for line := v.starts[index]; line < len(v.lines); line++ {
		if len(v.lines[line]) > 0 && v.lines[line][0] == ' ' {
			return line
		}
	}
	return v.starts[index]
}

func (v *view) isOnScreen(index int) bool {
	line := v.callLine(index)
	return v.top <= line && line < v.top+v.height
}

// markedCall returns the index of the event whose sub-agent Enter would open, or -1. That is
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
	return -1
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
		compareLine := func(index, top int) int { return v.callLine(index) - top }
		at, _ = slices.BinarySearchFunc(v.subagentCalls, v.top, compareLine)
		step = min(step, 0)
	}
	v.chosenCall = v.subagentCalls[(at+step+count)%count]
	if !v.isOnScreen(v.chosenCall) {
		v.following = false
		v.top = v.callLine(v.chosenCall) - v.height/3
		v.scroll(0)
	}
}
