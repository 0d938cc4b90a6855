// Package outline decides what a reader is told of a conversation, however that is then laid out: which events are
// shown, under whose heading, which call a result answers, and what an input or a change comes to.
//
// Its strings are the session's own. Whoever prints them has to make them safe.
package outline

import (
	"iter"
	"strings"
	"unicode"

	"ompkit/internal/session/event"
)

// Hides reports whether an event has nothing for a reader. A status with no
// text only marks a turn, and a thought with none was not stored.
func Hides(e *event.Event, unfold bool) bool {
	if e.Kind == event.Status {
		return !unfold && (e.Type == event.Context || Blank(e.Text))
	}
	return (e.Kind == event.User || e.Kind == event.Assistant) && Blank(e.Text)
}

// Blank reports whether a text shows as nothing.
func Blank(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsSpace(r) && !unicode.Is(unicode.Cf, r) })
}

// Failed reports whether an event is the result of a call that is known to have failed.
func Failed(e *event.Event) bool { return e.Failed != nil && *e.Failed }

// ChangesSayAll reports whether a result's text can be left out when folded, since it only announces the changes.
func ChangesSayAll(e *event.Event) bool { return len(e.Changes) > 0 && !Failed(e) }

// StatusLabel returns the words for a status's type.
func StatusLabel(e *event.Event) string { return strings.ReplaceAll(e.Type, "_", " ") }

// Lines yields a text's lines, without the blank ones at either end.
func Lines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := len(text) - len(strings.TrimLeft(text, " \t\r\n"))
		start = strings.LastIndexByte(text[:start], '\n') + 1
		for line := range strings.Lines(strings.TrimRight(text[start:], " \t\r\n")) {
			if !yield(strings.TrimRight(line, "\r\n")) {
				return
			}
		}
	}
}
