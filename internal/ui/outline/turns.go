package outline

import (
	"time"

	"ompkit/internal/session/event"
)

// Speaker is whom a heading names.
type Speaker struct {
	// Agent is "" for the user.
	Agent string
	// Subagent is the name and ID of the sub-agent in whose conversation the turn is, or "".
	Subagent string
}

// Turn is a heading, under which events stand until the next.
type Turn struct {
	Speaker
	// When is the local time, with the day if that differs from the last heading's. It is "" if it is not known.
	When string
}

// Turns divides a conversation into turns.
type Turns struct {
	begun   bool
	speaker Speaker
	at      time.Time
	day     string
}

// pause is how long after a heading an event gets a heading of its own, to show when it happened.
const pause = 10 * time.Minute

// Next returns the turn that an event begins, or nil if it belongs to the last one.
func (t *Turns) Next(e *event.Event, location *time.Location) *Turn {
	speaker := Speaker{Agent: e.Agent}
	if e.By != "" {
		speaker.Subagent = subagentLabel(e.By, e.Session)
	}
	// Damage and most statuses stay under the last heading, unless that is another session's.
	nobodySpeaks := e.Type == event.Damaged || (e.Kind == event.Status && e.Type != event.Task)
	if e.Kind == event.User || e.Type == event.Command || e.Tool == event.UserShell {
		speaker.Agent = ""
	} else if nobodySpeaks && speaker.Subagent == t.speaker.Subagent {
		return nil
	}

	late := e.Kind != event.Status && !t.at.IsZero() && e.Time.Sub(t.at) > pause
	newPrompt := e.Kind == event.User && e.Time.Sub(t.at) >= time.Second
	if t.begun && speaker == t.speaker && !late && !newPrompt {
		return nil
	}
	t.begun = true
	t.speaker = speaker
	t.at = e.Time
	return &Turn{Speaker: speaker, When: t.when(location)}
}

func (t *Turns) when(location *time.Location) string {
	if t.at.IsZero() {
		return ""
	}
	local := t.at.In(location)
	when := local.Format("15:04:05")
	if day := local.Format("Mon 2006-01-02"); day != t.day {
		t.day = day
		when += " " + day
	}
	return when
}

// Started returns the name and ID of the sub-agent that a tool's event started, or "". Name may be nil.
func Started(e *event.Event, name func(*event.Event) string) string {
	if name == nil || (e.Subagent == "" && e.SubagentLink == "") {
		return e.Subagent
	}
	return subagentLabel(name(e), e.Subagent)
}

// subagentLabel adds the end of its ID to a sub-agent's name, since several that work at once often share a name.
// The start of an ID can be a time, and so would not tell them apart.
func subagentLabel(name, id string) string {
	const shown = 8
	if name == "" || name == id {
		return id
	}
	if id == "" {
		return name
	}
	letters := []rune(id)
	return name + " (" + string(letters[max(len(letters)-shown, 0):]) + ")"
}
