// Package document writes a conversation as a Markdown document to send to somebody, one event at a time.
//
// Nothing from a session is copied into the document as Markdown. A message is parsed and written again, with its
// text escaped and its code in fences of our own, and everything else is fenced or escaped whole. So the document's
// structure does not depend on two parsers agreeing about what a message means.
package document

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"ompkit/internal/session"
	"ompkit/internal/session/event"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/markup"
	"ompkit/internal/ui/outline"
)

// Document lays out the events of one session. Its methods ignore the errors of
// the writer, which should be one that keeps them for its flush to report.
type Document struct {
	// Unfold adds each call's whole input, the context that was given to the model, and the marks of turns.
	Unfold   bool
	Location *time.Location
	// Dir is the session's directory. A path below it is shown relative to it.
	Dir string
	// Home is the home directory, which a path shows as a tilde. It may be "".
	Home string
	// SubagentName returns the name of the sub-agent that a tool's event started, or "". It may be nil.
	SubagentName func(*event.Event) string

	turns outline.Turns
	calls outline.Calls
	// held has the calls that are not written yet, so that each can share a line with its result.
	held []heldCall
	// answering says that a result has come since the last call.
	answering bool

	// out is the writer that was given last.
	out io.Writer
}

// turnDuration is a status that tells whoever follows a session that the agent is done. A document has no use for it.
const turnDuration = "turn_duration"

// Heading writes which session the document is of. It names neither the account nor
// the path of the project, which tell a reader nothing but how the sender's machine is set up.
func (d *Document) Heading(s *session.Session, w io.Writer) {
	d.out = w
	d.write("# ", escapeLine(s.TitleLabel()), "\n\n")
	d.write("- Agent: ", escapeLine(s.Agent), "\n")
	d.write("- Session: ", codeSpan(printable.Text(s.ID)), "\n")
	if d.Dir != "" && d.Dir != d.Home {
		d.write("- Project: ", escapeLine(filepath.Base(d.Dir)), "\n")
	}
	if !s.Created.IsZero() {
		d.write("- Started: ", s.Created.In(d.Location).Format("Mon 2006-01-02 15:04 -07:00"), "\n")
	}
	d.write("\n")
}

// Render writes an event. It may hold a call back until its result, another event or Close.
func (d *Document) Render(e event.Event, w io.Writer) {
	if outline.Hides(&e, d.Unfold) || (e.Type == turnDuration && !d.Unfold) {
		return
	}
	d.out = w
	turn := d.turns.Next(&e, d.Location)
	if turn != nil || e.Kind != event.Tool {
		d.release()
	}
	if turn != nil {
		d.turnHeading(turn)
	}
	switch {
	case e.Kind == event.Error:
		d.note("✗ error", e.Text)
	case e.Type == event.Command:
		d.code(e.Text, "")
	case e.Type == event.Task:
		d.write("**Task**\n\n")
		d.prose(markup.Parse(e.Text), e.Text, quoted)
	case e.Kind == event.Status:
		d.note(outline.StatusLabel(&e), e.Text)
	case e.Type == event.Thinking:
		d.details("<i>Thinking</i>", func() { d.prose(markup.Parse(e.Text), e.Text, "") })
	case e.Type == event.Call:
		d.call(&e)
	case e.Type == event.Result:
		d.result(&e)
	case e.Kind == event.User:
		d.prose(markup.ParseTyped(e.Text), e.Text, quoted)
	default:
		d.prose(markup.Parse(e.Text), e.Text, "")
	}
}

// Close writes the calls that were never answered.
func (d *Document) Close(w io.Writer) {
	d.out = w
	d.release()
}

func (d *Document) turnHeading(turn *outline.Turn) {
	d.write("## ", escapeLine(cmp.Or(turn.Agent, "User")))
	if turn.Subagent != "" {
		d.write(" ↳ sub-agent ", escapeLine(turn.Subagent))
	}
	if turn.When != "" {
		d.write(" · ", turn.When)
	}
	d.write("\n\n")
}

// note writes something that is not the conversation itself: on one line if it is short, and otherwise folded.
func (d *Document) note(label, text string) {
	text = strings.TrimSpace(printable.WithoutColour(text))
	first, _, hasMore := strings.Cut(text[:min(len(text), 2*maxSummary)], "\n")
	switch {
	case text == "":
		d.write("*", escapeLine(label), "*\n\n")
	case !hasMore && len(first) == len(text):
		d.write("*", escapeLine(label), ":* ", escapeLine(text), "\n\n")
	default:
		summary := fmt.Sprintf("<i>%s:</i> %s", escapeHTML(label), escapeHTML(printable.Clip(first, maxSummary)))
		d.details(summary, func() { d.code(text, "") })
	}
}

// details writes a fold. Its summary is HTML.
func (d *Document) details(summary string, body func()) {
	d.write("<details>\n<summary>", summary, "</summary>\n\n")
	body()
	d.write("</details>\n\n")
}

// code writes a text in a fence, unless it is blank.
func (d *Document) code(text, language string) {
	if outline.Blank(text) {
		return
	}
	fence := markup.Fence(minFence, text)
	d.write(fence, language, "\n")
	for line := range outline.Lines(text) {
		d.write(printable.Code(line), "\n")
	}
	d.write(fence, "\n\n")
}

func (d *Document) write(parts ...string) {
	for _, part := range parts {
		_, _ = io.WriteString(d.out, part)
	}
}

func (d *Document) places() outline.Places { return outline.Places{Dir: d.Dir, Home: d.Home} }
