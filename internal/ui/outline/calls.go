package outline

import (
	"cmp"
	"strings"

	"ompkit/internal/session/event"
)

// CallKey identifies a call. A sub-agent may use the same IDs as its parent.
type CallKey struct{ session, id string }

// KeyOf returns the key of a call, or of the call that a result answers.
func KeyOf(e *event.Event) CallKey { return CallKey{e.Session, e.CallID} }

// Call is what is remembered of a call until its result comes.
type Call struct {
	Tool string
	// Summary is the start of the first line of the call's text.
	Summary string
	// Cut says that the text has more than the summary.
	Cut bool
	// Subagent is the sub-agent that the call was shown to start.
	Subagent string
}

// NewCall describes a call by a text, which is the call's own or a shorter form of it.
func NewCall(e *event.Event, text, subagent string) Call {
	const maxSummary = 1 << 10
	call := Call{Tool: cmp.Or(e.Tool, "tool"), Subagent: subagent}
	if !e.Prose {
		text = strings.TrimSpace(text)
		first, _, _ := strings.Cut(text[:min(len(text), maxSummary)], "\n")
		call.Summary = strings.Clone(first) // The clone lets go of a text that may be huge.
		call.Cut = len(first) < len(text)
	}
	return call
}

// MaxAwaited limits the calls that are remembered, since one that was interrupted is never answered.
const MaxAwaited = 256

// Calls holds the calls that await their results.
type Calls struct{ awaited map[CallKey]Call }

// Add remembers a call. One that starts several sub-agents comes as several events, and then keeps only its tool.
func (c *Calls) Add(e *event.Event, call Call) {
	if c.awaited == nil || len(c.awaited) == MaxAwaited {
		c.awaited = map[CallKey]Call{}
	}
	if _, repeated := c.awaited[KeyOf(e)]; repeated && e.CallID != "" {
		call = Call{Tool: call.Tool}
	}
	c.awaited[KeyOf(e)] = call
}

// Answer returns the call that a result answers, as far as it is known, and forgets it.
func (c *Calls) Answer(result *event.Event) Call {
	call, known := c.awaited[KeyOf(result)]
	if !known && len(result.Changes) > 0 {
		return Call{Tool: cmp.Or(result.Tool, "edit")}
	}
	if !known {
		return Call{Tool: cmp.Or(result.Tool, event.Result)}
	}
	delete(c.awaited, KeyOf(result))
	return call
}
