package search

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"ompkit/internal/session/event"
	"ompkit/internal/sys/needle"
)

// Matcher finds every match in events that have been read already. It is not safe for concurrent use.
type Matcher struct {
	re *regexp.Regexp
	// words are case-folded, and each match has one of them. They are nil if the expression needs none.
	words []needle.Needle
	// plain and folded are kept from one text to the next for their memory.
	plain, folded []byte
}

// NewMatcher returns a matcher for an expression.
func NewMatcher(re *regexp.Regexp) *Matcher {
	m := &Matcher{re: re}
	isNeedle := func(word string) bool { return len(fold(nil, []byte(word))) >= 2 }
	for _, word := range neededWords(Of(re).tree, isNeedle) {
		m.words = append(m.words, needle.New(fold(nil, []byte(word.text))))
	}
	return m
}

// All yields the matches in an event's Texts, except for blank ones, which nobody could see.
func (m *Matcher) All(e *event.Event) iter.Seq[event.Match] {
	return func(yield func(event.Match) bool) {
		textHasMatch := false
		for text := range Texts(e) {
			// A call's text repeats values of its input, which were still said only once.
			if !m.mayMatch(text) || (textHasMatch && strings.Contains(e.Text, text)) {
				continue
			}
			found := m.In(text)
			for _, at := range found {
				if !yield(event.Match{Text: text, Start: at[0], End: at[1]}) {
					return
				}
			}
			if len(found) > 0 && text == e.Text {
				textHasMatch = true
			}
		}
	}
}

// In returns the start and end of each match in a text, except for blank ones.
func (m *Matcher) In(text string) [][]int {
	isBlank := func(at []int) bool { return strings.TrimSpace(text[at[0]:at[1]]) == "" }
	return slices.DeleteFunc(m.re.FindAllStringIndex(text, -1), isBlank)
}

// mayMatch rules a text out many times faster than an expression that ignores case can.
func (m *Matcher) mayMatch(text string) bool {
	if m.words == nil {
		return true
	}
	m.plain = append(m.plain[:0], text...)
	m.folded = fold(m.folded[:0], m.plain)
	return slices.ContainsFunc(m.words, func(word needle.Needle) bool { return word.In(m.folded) })
}
