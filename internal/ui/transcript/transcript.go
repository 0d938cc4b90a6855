// Package transcript lays events out for a person to read, one at a time and
// without looking back, so that it can stream. All text from a session is
// indented, and so can never pass for a heading.
package transcript

import (
	"cmp"
	"iter"
	"strings"
	"time"

	"ompkit/internal/session"
	"ompkit/internal/session/event"
	"ompkit/internal/sys/printable"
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
}

// Transcript lays out the events of one session.
type Transcript struct {
	Layout

	// speaker, day and headingTime describe the last heading, under which the last event stands.
	speaker     string
	day         string
	headingTime time.Time
	// last is the event that was shown last, without its text.
	last event.Event
	// calls holds, by call ID, the label of each call that awaits its result.
	calls map[string]string

	// line is the function that Render was given.
	line func(string)
}

const (
	// resultLines is how many lines are shown from the start of a folded result.
	resultLines = 3
	// failureEndLines is how many are also shown from the end of a failed one,
	// since that is where a build or a test says what went wrong.
	failureEndLines = 5
)

// pause is how long after a heading an event gets a heading of its own, to show when it happened.
const pause = 10 * time.Minute

// Heading returns the line that says which session a transcript is of.
func (l Layout) Heading(s *session.Session) string {
	const maxTitle = 120
	id := l.paint(printable.Text(s.ShortID), render.Yellow)
	agent := l.paint(printable.Text(s.AgentLabel()), render.Cyan)
	title := l.paint(printable.Clip(s.TitleLabel(), maxTitle), render.Bold)
	return l.clip(id + "  " + agent + "  " + title)
}

// Render calls line with each line of an event. A line has no newline, and cannot act on a terminal.
func (t *Transcript) Render(e event.Event, line func(string)) {
	if t.hides(e) {
		return
	}
	t.line = line
	t.introduce(e)
	switch {
	case e.Kind == event.Error:
		t.prose(e.Text, margin{"  ✗ ", "    "}, render.BoldRed)
	case e.Type == event.Unsupported:
		t.aside("? unsupported: ", e.Text, render.Yellow)
	case e.Type == event.Rewound:
		t.prose("rewound: "+e.Text, margin{"  ↶ ", "    "}, render.Yellow)
	case e.Type == event.Command:
		t.aside("", e.Text, render.Plain)
	case e.Kind == event.Status:
		t.aside("· "+strings.ReplaceAll(e.Type, "_", " ")+": ", e.Text, render.Faint)
	case e.Type == event.Thinking:
		t.aside("· thinking: ", e.Text, render.Faint)
	case e.Type == event.Call:
		t.call(e)
	case e.Type == event.Result:
		t.result(e)
	default:
		t.prose(e.Text, margin{"  ", "  "}, render.Plain)
	}
	t.last = event.Event{Kind: e.Kind, Type: e.Type, CallID: e.CallID}
}

// hides reports whether an event has nothing for a reader. A status with no
// text only marks a turn, and a thought with none was not stored.
func (t *Transcript) hides(e event.Event) bool {
	blank := strings.TrimSpace(e.Text) == ""
	if blank && e.Type == event.Thinking {
		return true
	}
	return !t.Unfold && e.Kind == event.Status && (blank || e.Type == event.Context)
}

// introduce writes what comes ahead of an event: a heading, or the blank line that sets a message apart.
func (t *Transcript) introduce(e event.Event) {
	speaker := t.speakerOf(e)
	late := e.Kind != event.Status && !t.headingTime.IsZero() && e.Time.Sub(t.headingTime) > pause
	newPrompt := e.Kind == event.User && e.Time.Sub(t.headingTime) >= time.Second
	needsHeading := speaker != t.speaker || late || newPrompt

	bordersMessage := e.Type == event.Message || (t.last.Type == event.Message && e.Kind != event.Status)
	isFirst := t.last.Kind == ""
	if !isFirst && (needsHeading || bordersMessage) {
		t.line("")
	}
	if needsHeading {
		t.writeHeading(speaker, e.Time)
	}
}

// speakerOf returns whose heading an event stands under. Damage and most statuses stay under the last one.
func (t *Transcript) speakerOf(e event.Event) string {
	switch {
	case e.Kind == event.User || e.Type == event.Command || e.Tool == event.UserShell:
		return "you"
	case e.Kind == event.Status || e.Type == event.Damaged:
		return t.speaker
	}
	return e.Agent
}

// writeHeading writes who speaks and when. It gives the day only if that differs from the last heading's.
func (t *Transcript) writeHeading(speaker string, at time.Time) {
	style := render.BoldMagenta
	if speaker == "you" {
		style = render.BoldGreen
	}
	heading := t.paint(speaker, style)
	if !at.IsZero() {
		local := at.In(t.Location)
		when := local.Format("15:04:05")
		if day := local.Format("Mon 2006-01-02"); day != t.day {
			t.day = day
			when += " " + day
		}
		heading += "  " + t.paint(when, render.Faint)
	}
	t.line(t.clip(heading))
	t.speaker = speaker
	t.headingTime = at
}

func (t *Transcript) call(e event.Event) {
	summary := t.firstLine(strings.TrimSpace(e.Text))
	label := t.paint(t.shorten(cmp.Or(e.Tool, "tool")), render.Cyan) + " " + summary
	t.line(t.clip("  " + t.paint("▸ ", render.Cyan) + label))
	if t.Unfold {
		t.verbatim(describeInput(e.Input), "    ", render.Plain)
	}

	// The map needs a limit, since a call that was interrupted is never answered.
	const maxAwaited = 64
	if t.calls == nil || len(t.calls) == maxAwaited {
		t.calls = map[string]string{}
	}
	t.calls[e.CallID] = label
}

func (t *Transcript) result(e event.Event) {
	// A result that does not directly follow its call, as when several were made at once, says which one it answers.
	if t.last.Type != event.Call || t.last.CallID != e.CallID {
		label := cmp.Or(t.calls[e.CallID], t.shorten(cmp.Or(e.Tool, "result")))
		t.line(t.clip("  " + t.paint("◂ ", render.Cyan) + label))
	}
	delete(t.calls, e.CallID)

	text := e.Text
	style := render.Faint
	endLines := 0
	if e.Failed != nil && *e.Failed {
		style = render.Red
		endLines = failureEndLines
		t.line(t.clip("    " + t.paint("✗ failed", render.BoldRed)))
	} else if strings.TrimSpace(text) == "" {
		text = "(no output)"
	}
	if t.Unfold {
		t.verbatim(text, "    │ ", style)
	} else {
		t.folded(withoutPreamble(text), resultLines, endLines, "    │ ", style)
	}
}

// aside writes something that is not the conversation itself.
func (t *Transcript) aside(label, text string, style render.Style) {
	text = strings.TrimSpace(text)
	if text == "" {
		label = strings.TrimSuffix(label, ": ")
	}
	if t.Unfold {
		t.prose(label+printable.WithoutColour(text), margin{"  ", "    "}, style)
		return
	}
	t.line(t.clip(t.paint("  "+label+t.firstLine(printable.WithoutColour(head(text))), style)))
}

// lines yields a text's lines, without the blank ones at either end.
func lines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(strings.TrimRight(strings.TrimLeft(text, "\r\n"), " \t\r\n")) {
			if !yield(strings.TrimRight(line, "\r\n")) {
				return
			}
		}
	}
}
