package transcript

import (
	"fmt"
	"strings"

	"ompkit/internal/session/event"
	"ompkit/internal/sys/jsonl"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/outline"
	"ompkit/internal/ui/render"
)

const (
	// resultLines is how many lines are shown from the start of a folded result.
	resultLines = 3
	// failureEndLines is how many are also shown from the end of a failed one,
	// since that is where a build or a test says what went wrong.
	failureEndLines = 5
	// diffLines is how many lines are shown of a folded diff, and eventDiffLines how many of all that an event has.
	diffLines      = 20
	eventDiffLines = 60
)

const (
	// toolMargin is ahead of whatever belongs to a call or a result.
	toolMargin   = "    "
	outputMargin = toolMargin + "│ "
)

// places shorten the paths in a call's or a message's text. Unfolded, these stay whole, so that a match can be found.
func (t *Transcript) places() outline.Places {
	if t.Unfold {
		return outline.Places{}
	}
	return outline.Places{Dir: t.Dir}
}

func (t *Transcript) call(e *event.Event) {
	call := outline.NewCall(e, t.places().CallText(e), outline.Started(e, t.SubagentName))
	t.calls.Add(e, call)

	t.label("▸ ", call)
	t.subagent(call.Subagent)
	if e.Prose {
		t.prose(e.Text, toolMargin)
	}
	if t.Unfold {
		input := outline.Input(e.Input)
		if input == "" && call.Cut {
			input = e.Text
		}
		t.verbatim(input, toolMargin, render.Plain)
	}
	t.changes(e.Changes)
}

func (t *Transcript) result(e *event.Event) {
	// A result that does not directly follow its call, as when several were made at once, says which one it answers.
	call := t.calls.Answer(e)
	if t.last.Type != event.Call || outline.KeyOf(&t.last) != outline.KeyOf(e) {
		t.label("◂ ", call)
	}
	if started := outline.Started(e, t.SubagentName); started != call.Subagent {
		t.subagent(started)
	}
	if outline.Failed(e) {
		t.cutLine("✗ failed", toolMargin, render.BoldRed)
	}
	if t.Unfold || e.Prose || !outline.ChangesSayAll(e) {
		t.output(e)
	}
	t.changes(e.Changes)
}

func (t *Transcript) output(e *event.Event) {
	style := render.Faint
	endLines := 0
	if outline.Failed(e) {
		style = render.Red
		endLines = failureEndLines
	}
	switch {
	case outline.Blank(e.Text):
		if !outline.Failed(e) && len(e.Changes) == 0 {
			t.cutLine("(no output)", outputMargin, style)
		}
	case e.Prose:
		t.prose(e.Text, toolMargin)
	case t.Unfold:
		t.verbatim(e.Text, outputMargin, style)
	default:
		t.folded(readable(e.Text), resultLines, endLines, outputMargin, style)
	}
}

// readable returns a result as it is folded. One that is a short JSON object on one line becomes "key: value" lines.
func readable(result string) string {
	const short = 4 << 10
	isObject := len(result) <= short && strings.HasPrefix(result, `{"`) && !strings.Contains(result, "\n")
	if isObject && jsonl.Valid([]byte(result)) {
		return outline.Input([]byte(result))
	}
	return withoutPreamble(result)
}

// label writes the line that stands for a call.
func (t *Transcript) label(arrow string, call outline.Call) {
	line := "  " + t.paint(arrow+t.shorten(call.Tool), render.Cyan)
	if summary := t.shorten(call.Summary); summary != "" {
		line += " " + summary
	}
	if call.Cut && !strings.HasSuffix(line, printable.Ellipsis) {
		line += " " + printable.Ellipsis
	}
	t.line(t.clip(line))
}

func (t *Transcript) subagent(name string) {
	if name != "" {
		t.cutLine("↳ sub-agent "+name, toolMargin, render.Cyan)
	}
}

// changes writes each changed file with its diff. A fold always names every file.
func (t *Transcript) changes(changes []event.Change) {
	room := eventDiffLines
	for _, change := range changes {
		diff := outline.DiffOf(change)
		t.changedFile(change, diff)
		if t.Unfold {
			for line := range outline.Lines(diff.Hunks) {
				t.wholeLine(line, outputMargin, diffStyle(line))
			}
			continue
		}
		shown := min(diff.Lines, diffLines, room)
		room -= shown
		t.foldedDiff(diff, shown)
	}
}

// changedFile writes what was done to which file. The path loses its start if the line is too long.
func (t *Transcript) changedFile(change event.Change, diff outline.Diff) {
	start := toolMargin + printable.Text(string(change.Op)) + " "
	counts := ""
	if diff.Lines > 0 {
		added := t.paint(fmt.Sprintf("+%d", diff.Added), render.Green)
		removed := t.paint(fmt.Sprintf("-%d", diff.Removed), render.Red)
		counts = "  " + added + " " + removed
	}
	path := printable.Text(head(outline.Places{Dir: t.Dir}.Changed(change)))
	if t.Width > 0 {
		path = printable.Cut(path, max(t.Width-printable.Width(start+counts), minText), true)
	}
	t.line(t.clip(start + t.paint(path, render.Bold) + counts))
}

func (t *Transcript) foldedDiff(diff outline.Diff, shown int) {
	// To say that one line is left out would take a line too.
	if shown == diff.Lines-1 {
		shown++
	}
	written := 0
	for line := range outline.Lines(diff.Hunks) {
		if written == shown {
			break
		}
		t.cutLine(line, outputMargin, diffStyle(line))
		written++
	}
	t.omitted(diff.Lines-written, outputMargin)
}

func diffStyle(line string) render.Style {
	switch {
	case strings.HasPrefix(line, "+"):
		return render.Green
	case strings.HasPrefix(line, "-"):
		return render.Red
	}
	return render.Faint
}
