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
	Width    int // 0 wraps nothing
	Colour   bool
	Unfold   bool // show all of every input, result, thought and status
	Location *time.Location
	// BreakCode is for a screen that cuts long lines, where a terminal would wrap them by itself.
	BreakCode bool
}

// Transcript lays out the events of one session.
type Transcript struct {
	Layout

	speaker string // under whose heading the last event stands
	day     string // of the last heading
	headed  time.Time
	last    event.Event // without its text
	calls   map[string]string

	line func(string)
}

// The number of lines that are left of something folded.
const (
	resultLines = 3
	// A build or a test says what went wrong at its end.
	failureEndLines = 5
)

// After this long, the next event gets a heading of its own, to show when it was.
const pause = 10 * time.Minute

// Heading returns the line that says which session a transcript is of.
func (l Layout) Heading(s *session.Session) string {
	const maxTitle = 120
	return l.clip(l.paint(printable.Text(s.ShortID), render.Yellow) + "  " + l.paint(printable.Text(s.AgentLabel()), render.Cyan) + "  " +
		l.paint(printable.Clip(s.TitleLabel(), maxTitle), render.Bold))
}

// Render calls line with each line of an event, which has no newline and cannot act on a terminal.
func (t *Transcript) Render(e event.Event, line func(string)) {
	if t.hides(e) {
		return
	}
	t.line = line
	t.open(e)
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
	return blank && e.Type == event.Thinking || !t.Unfold && e.Kind == event.Status && (blank || e.Type == event.Context)
}

// open writes what comes ahead of an event: a heading, or a blank line around a message.
func (t *Transcript) open(e event.Event) {
	speaker, style := t.speaker, render.BoldMagenta
	switch {
	case e.Kind == event.User || e.Type == event.Command || e.Tool == event.UserShell:
		speaker = "you"
	case e.Kind != event.Status && e.Type != event.Damaged:
		speaker = e.Agent
	}
	if speaker == "you" {
		style = render.BoldGreen
	}

	late := e.Kind != event.Status && !t.headed.IsZero() && e.Time.Sub(t.headed) > pause
	newPrompt := e.Kind == event.User && e.Time.Sub(t.headed) >= time.Second
	if speaker == t.speaker && !late && !newPrompt {
		if t.last.Kind != "" && (e.Type == event.Message || t.last.Type == event.Message && e.Kind != event.Status) {
			t.line("")
		}
		return
	}
	if t.last.Kind != "" {
		t.line("")
	}
	heading := t.paint(speaker, style)
	if !e.Time.IsZero() {
		local := e.Time.In(t.Location)
		when := local.Format("15:04:05")
		if day := local.Format("Mon 2006-01-02"); day != t.day {
			t.day, when = day, when+" "+day
		}
		heading += "  " + t.paint(when, render.Faint)
	}
	t.line(t.clip(heading))
	t.speaker, t.headed = speaker, e.Time
}

func (t *Transcript) call(e event.Event) {
	summary := t.firstLine(strings.TrimSpace(e.Text))
	label := t.paint(t.shorten(cmp.Or(e.Tool, "tool")), render.Cyan) + " " + summary
	t.line(t.clip("  " + t.paint("▸ ", render.Cyan) + label))
	if t.Unfold {
		t.verbatim(describeInput(e.Input), "    ", render.Plain)
	}

	const maxAwaited = 64 // a call that was interrupted is never answered
	if t.calls == nil || len(t.calls) == maxAwaited {
		t.calls = map[string]string{}
	}
	t.calls[e.CallID] = label
}

func (t *Transcript) result(e event.Event) {
	// Where several calls were made at once, it has to be said which one this answers.
	if t.last.Type != event.Call || t.last.CallID != e.CallID {
		t.line(t.clip("  " + t.paint("◂ ", render.Cyan) + cmp.Or(t.calls[e.CallID], t.shorten(cmp.Or(e.Tool, "result")))))
	}
	delete(t.calls, e.CallID)

	end, style, text := 0, render.Faint, e.Text
	if e.Failed != nil && *e.Failed {
		end, style = failureEndLines, render.Red
		t.line(t.clip("    " + t.paint("✗ failed", render.BoldRed)))
	} else if strings.TrimSpace(text) == "" {
		text = "(no output)"
	}
	if t.Unfold {
		t.verbatim(text, "    │ ", style)
	} else {
		t.folded(withoutPreamble(text), resultLines, end, "    │ ", style)
	}
}

// aside writes something that is not the conversation itself.
func (t *Transcript) aside(label, text string, style render.Style) {
	if text = strings.TrimSpace(text); text == "" {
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
