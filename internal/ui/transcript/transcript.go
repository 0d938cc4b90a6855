// Package transcript lays events out for a person to read, one at a time and
// without looking back, so that it can stream. All text from a session is
// indented, and so can never pass for a heading.
package transcript

import (
	"cmp"
	"strings"
	"time"

	"ompkit/internal/session"
	"ompkit/internal/session/event"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/outline"
	"ompkit/internal/ui/render"
)

// Layout is how a transcript is to look.
type Layout struct {
	// Width is the number of columns. If it is 0, nothing is wrapped.
	Width  int
	Colour bool
	// Unfold shows all of every input, result, thought and status.
	Unfold   bool
	Location *time.Location
	// BreakCode breaks long lines of code. It is for a screen that would cut them off; a terminal wraps them itself.
	BreakCode bool
	// Dir is the session's directory. A path below it is shown relative to it.
	Dir string
	// SubagentName returns the name of the sub-agent that a tool's event started, or "". It may be nil.
	SubagentName func(*event.Event) string
}

// Transcript lays out the events of one session.
type Transcript struct {
	Layout

	turns outline.Turns
	calls outline.Calls
	// last is the event that was shown last, without its text.
	last event.Event

	// line is the function that Render was given.
	line func(string)
}

// Heading returns the line that says which session a transcript is of.
func (l Layout) Heading(s *session.Session) string {
	const maxTitle = 120
	id := l.paint(printable.Text(s.ShortID), render.Yellow)
	agent := l.paint(printable.Text(s.AgentLabel()+s.OnMachine()), render.Cyan)
	title := l.paint(printable.Clip(s.TitleLabel(), maxTitle), render.Bold)
	return l.clip(id + "  " + agent + "  " + title)
}

// Render calls line with each line of an event. A line has no newline, and cannot act on a terminal.
func (t *Transcript) Render(e event.Event, line func(string)) {
	if outline.Hides(&e, t.Unfold) {
		return
	}
	t.line = line
	t.introduce(&e)
	switch {
	case e.Kind == event.Error:
		t.asTyped(cmp.Or(strings.TrimSpace(e.Text), "error"), margin{"  ✗ ", "    "}, render.BoldRed)
	case e.Type == event.Unsupported:
		t.aside("? unsupported: ", e.Text, render.Yellow)
	case e.Type == event.Rewound:
		t.asTyped("rewound: "+e.Text, margin{"  ↶ ", "    "}, render.Yellow)
	case e.Type == event.Command:
		t.aside("", e.Text, render.Plain)
	case e.Type == event.Task:
		t.line(t.clip(t.paint("  · task", render.Faint)))
		t.prose(e.Text, "    ")
	case e.Kind == event.Status:
		t.aside("· "+outline.StatusLabel(&e)+": ", e.Text, render.Faint)
	case e.Type == event.Thinking:
		t.aside("· thinking: ", e.Text, render.Faint)
	case e.Type == event.Call:
		t.call(&e)
	case e.Type == event.Result:
		t.result(&e)
	case e.Kind == event.User:
		t.asTyped(e.Text, margin{"  ", "  "}, render.Plain)
	default:
		t.prose(e.Text, "  ")
	}
	t.last = event.Event{Session: e.Session, Kind: e.Kind, Type: e.Type, CallID: e.CallID}
}

// introduce writes what comes ahead of an event: a heading, or the blank line that sets a message apart.
func (t *Transcript) introduce(e *event.Event) {
	turn := t.turns.Next(e, t.Location)
	followsMessage := t.last.Type == event.Message || t.last.Type == event.Task
	bordersMessage := e.Type == event.Message || (followsMessage && e.Kind != event.Status)
	isFirst := t.last.Kind == ""
	if !isFirst && (turn != nil || bordersMessage) {
		t.line("")
	}
	if turn != nil {
		t.writeHeading(turn)
	}
}

// writeHeading writes who speaks and when.
func (t *Transcript) writeHeading(turn *outline.Turn) {
	heading := t.paint("you", render.BoldGreen)
	if turn.Agent != "" {
		heading = t.paint(turn.Agent, render.BoldMagenta)
	}
	if turn.Subagent != "" {
		const maxName = 60
		heading += t.paint(" ↳ "+printable.Clip(head(turn.Subagent), maxName), render.BoldCyan)
	}
	if turn.When != "" {
		heading += "  " + t.paint(turn.When, render.Faint)
	}
	t.line(t.clip(heading))
}

// aside writes something that is not the conversation itself.
func (t *Transcript) aside(label, text string, style render.Style) {
	text = strings.TrimSpace(text)
	if text == "" {
		label = strings.TrimSuffix(label, ": ")
	}
	if t.Unfold {
		t.asTyped(label+printable.WithoutColour(text), margin{"  ", "    "}, style)
		return
	}
	t.line(t.clip(t.paint("  "+printable.Text(label)+t.firstLine(printable.WithoutColour(head(text))), style)))
}
