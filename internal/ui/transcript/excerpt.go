package transcript

import (
	"cmp"
	"fmt"
	"strings"

	"ompkit/internal/session/event"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/render"
)

// Excerpt returns one line for a match in an event: when and whose the event is, and the match with what surrounds it.
func (l Layout) Excerpt(e *event.Event, match event.Match) string {
	// No part needs more bytes than this to fill a line, and the limit keeps the work on a huge text small.
	const maxBytes = 1000
	width := cmp.Or(l.Width, foldedWidth)
	label := l.excerptLabel(e, width)
	if e.By != "" {
		const maxName = 16
		label += "↳ " + printable.Clip(head(e.By), maxName) + "  "
	}
	room := width - printable.Width(label)

	text := match.Text
	lineStart := strings.LastIndexByte(text[:match.Start], '\n') + 1
	before := text[max(lineStart, match.Start-maxBytes):match.Start]
	matched := printable.Text(text[match.Start:min(match.End, match.Start+maxBytes)])
	after, _, _ := strings.Cut(text[match.End:min(match.End+maxBytes, len(text))], "\n")
	after = printable.Text(after)

	// The text before the match gets a third of the room, or more if the rest leaves more.
	roomBefore := max(room/3, room-printable.Width(matched+after), 1)
	before = printable.ClipStart(strings.TrimLeft(before, " \t"), roomBefore)
	return printable.Fit(l.paint(label, render.Faint)+before+l.paint(matched, render.BoldRed)+after, width)
}

// excerptLabel returns the columns ahead of an excerpt's text. A narrow line has no column for the time.
func (l Layout) excerptLabel(e *event.Event, width int) string {
	const (
		authorWidth     = 8
		minWidthForTime = 70
	)
	label := fmt.Sprintf("  %-*s  ", authorWidth, printable.Clip(author(e), authorWidth))
	if width < minWidthForTime {
		return label
	}
	when := ""
	if !e.Time.IsZero() {
		when = e.Time.In(l.Location).Format("2006-01-02 15:04")
	}
	return fmt.Sprintf("  %16s", when) + label
}

// author returns one word for whose event it is or, failing that, for what it is.
func author(e *event.Event) string {
	switch {
	case e.Kind == event.User:
		return "you"
	case e.Kind == event.Error:
		return "error"
	case e.Kind == event.Status:
		return "status"
	case e.Type == event.Message:
		return cmp.Or(e.Agent, e.Type)
	case e.Type == event.Call:
		return cmp.Or(e.Tool, e.Type)
	}
	return e.Type
}
