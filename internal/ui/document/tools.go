package document

import (
	"fmt"
	"slices"
	"strings"

	"ompkit/internal/session/event"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/markup"
	"ompkit/internal/ui/outline"
)

const (
	// maxSummary is how many columns of a text are shown on the line of its fold.
	maxSummary = 100
	// maxOpenDiff is how many lines a diff may have and not be folded.
	maxOpenDiff = 80
)

// heldCall is a call as it is to be written.
type heldCall struct {
	outline.Call
	key outline.CallKey
	// input is what the call's fold shows ahead of the output.
	input string
}

func (d *Document) call(e *event.Event) {
	// A call that was passed over by the results of its batch may never be answered, and must not drift further.
	if d.answering || len(d.held) == outline.MaxAwaited {
		d.release()
	}
	call := heldCall{key: outline.KeyOf(e)}
	call.Call = outline.NewCall(e, d.places().CallText(e), outline.Started(e, d.SubagentName))
	if printable.Width(printable.Text(call.Summary)) > maxSummary {
		call.Summary = printable.Clip(call.Summary, maxSummary)
		call.Cut = true
	}
	if d.Unfold {
		call.input = outline.Input(e.Input)
	}
	if call.Cut && call.input == "" {
		call.input = e.Text
	}
	d.calls.Add(e, call.Call)

	if !e.Prose && len(e.Changes) == 0 {
		d.held = append(d.held, call)
		return
	}
	d.release()
	d.step(call, "", "")
	d.shownOpen(e)
}

func (d *Document) result(e *event.Event) {
	d.answering = true
	call := heldCall{Call: d.calls.Answer(e)}
	outcome := " result"
	if i := slices.IndexFunc(d.held, func(held heldCall) bool { return held.key == outline.KeyOf(e) }); i >= 0 {
		call = d.held[i]
		outcome = ""
		d.held = slices.Delete(d.held, i, i+1)
	} else if call.Tool == event.Result {
		outcome = ""
	}
	if started := outline.Started(e, d.SubagentName); started != "" && call.Subagent == "" {
		call.Subagent = started
	}
	if outline.Failed(e) {
		outcome = " <b>✗ failed</b>"
	}

	output := ""
	if !e.Prose && (d.Unfold || !outline.ChangesSayAll(e)) {
		output = printable.WithoutColour(e.Text)
	}
	// An edit's line would only repeat the path that stands above its diff.
	isEdit := outline.ChangesSayAll(e) && call.Summary == d.places().Path(e.Changes[0].Path)
	if d.Unfold || !isEdit {
		d.step(call, outcome, output)
	}
	d.shownOpen(e)
}

// shownOpen writes what a tool's event has for a reader to see without a click: its prose and its changes.
func (d *Document) shownOpen(e *event.Event) {
	if e.Prose {
		margin := quoted
		// GitHub's renderer draws no check box in a quotation.
		if strings.HasPrefix(e.Text, "- [") {
			margin = ""
		}
		d.prose(markup.Parse(e.Text), e.Text, margin)
	}
	d.changes(e.Changes)
}

// release writes the calls that are held.
func (d *Document) release() {
	for _, call := range d.held {
		d.step(call, "", "")
	}
	d.held = nil
	d.answering = false
}

// step writes the line of a call, with its input and output folded under it. The outcome is HTML.
func (d *Document) step(call heldCall, outcome, output string) {
	summary := "<b>" + escapeHTML(call.Tool) + "</b>"
	if call.Summary != "" {
		text := call.Summary
		if call.Cut && !strings.HasSuffix(text, printable.Ellipsis) {
			text += " " + printable.Ellipsis
		}
		summary += " <code>" + escapeHTML(text) + "</code>"
	}
	if call.Subagent != "" {
		summary += " ↳ sub-agent " + escapeHTML(call.Subagent)
	}
	summary += outcome

	if outline.Blank(call.input) && outline.Blank(output) {
		d.write("<p>", summary, "</p>\n\n")
		return
	}
	d.details(summary, func() {
		d.code(call.input, "")
		d.code(output, "")
	})
}

func (d *Document) changes(changes []event.Change) {
	for _, change := range changes {
		diff := outline.DiffOf(change)
		d.write(escapeLine(string(change.Op)), " ", codeSpan(printable.Text(d.places().Changed(change))))
		if diff.Lines > 0 {
			d.write(fmt.Sprintf(" +%d -%d", diff.Added, diff.Removed))
		}
		d.write("\n\n")
		if diff.Lines > maxOpenDiff {
			d.details(printable.Count(diff.Lines, "line"), func() { d.code(diff.Hunks, "diff") })
		} else {
			d.code(diff.Hunks, "diff")
		}
	}
}
