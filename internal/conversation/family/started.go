package family

import (
	"slices"

	"ompkit/internal/session"
	"ompkit/internal/session/event"
)

// Started returns the one among some sub-agents that a tool's event has started, or nil.
func Started(e *event.Event, subagents []*session.Session) *session.Session {
	at := slices.IndexFunc(subagents, func(s *session.Session) bool {
		if e.Subagent != "" {
			return s.ID == e.Subagent
		}
		return e.SubagentLink != "" && s.Link == e.SubagentLink && s.Parent == e.Session
	})
	if at < 0 {
		return nil
	}
	return subagents[at]
}

// Names returns a function that gives the name of the sub-agent that an event has started, or "".
// That calls list only when it meets a sub-agent for the first time and does not know it.
func Names(list func() []*session.Session) func(*event.Event) string {
	var known []*session.Session
	names := map[string]string{}
	return func(e *event.Event) string {
		if name, met := names[e.Subagent]; met || e.Subagent == "" {
			return name
		}
		if Started(e, known) == nil {
			known = list()
		}
		names[e.Subagent] = ""
		if started := Started(e, known); started != nil {
			names[e.Subagent] = started.SubagentName()
		}
		return names[e.Subagent]
	}
}
