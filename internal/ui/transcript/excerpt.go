package transcript

import (
	"cmp"
	"fmt"
	"strings"

	"ompkit/internal/session/event"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/render"
)

// Excerpt returns one line for an event: when and whose it is, and a part of its text with what surrounds that.
func (l Layout) Excerpt(e *event.Event, match event.Match) string {
	text, start, end := match.Text, match.Start, match.End
	when := ""
	if !e.Time.IsZero() {
		when = e.Time.In(l.Location).Format("2006-01-02 15:04")
	}
	who := map[string]string{event.Message: e.Agent, event.Call: cmp.Or(e.Tool, event.Call)}[e.Type]
	who = cmp.Or(map[event.Kind]string{event.User: "you", event.Error: "error", event.Status: "status"}[e.Kind], who, e.Type)
	const whoWidth, roomy, most = 8, 70, 1000
	label := fmt.Sprintf("  %-*s  ", whoWidth, printable.Clip(who, whoWidth))
	width := cmp.Or(l.Width, foldedWidth)
	if width >= roomy {
		label = fmt.Sprintf("  %16s", when) + label
	}

	before := text[max(strings.LastIndexByte(text[:start], '\n')+1, start-most):start]
	after, _, _ := strings.Cut(text[end:min(end+most, len(text))], "\n")
	part, room := printable.Text(text[start:min(end, start+most)]), width-printable.Width(label)
	// What comes before gets a third of the line, or whatever the rest leaves.
	lead := printable.ClipStart(strings.TrimLeft(before, " \t"), max(room/3, room-printable.Width(part+printable.Text(after)), 1))
	return printable.Fit(l.paint(label, render.Faint)+lead+l.paint(part, render.BoldRed)+printable.Text(after), width)
}
