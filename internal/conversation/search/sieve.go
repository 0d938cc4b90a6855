package search

import (
	"bytes"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// sieve passes each record that could give a match, judging by its bytes alone.
//
// A match needs one of a few words. JSON writes letters and digits as they are, or as \u escapes, and
// a built-in adapter takes its words whole from the record or from its own program. So a
// record with no such word and no such escape can be passed over. A nil sieve passes everything.
type sieve struct {
	words  []needle
	folded bool
}

const (
	minWord  = 3
	maxWords = 8
	// What jq and the tail themselves put into an event's text.
	builtinWords = "record that is a JSON null true false boolean number string array object"
)

// newSieve returns the sieve for the records of an adapter with some program.
func newSieve(tree *syntax.Regexp, program string) *sieve {
	own := string(fold(nil, []byte(program+builtinWords)))
	needed := neededWords(tree, func(text string) bool {
		// A number can be computed, or spelled anew.
		return len(text) >= minWord && strings.Trim(text, "0123456789eE") != "" && !strings.Contains(own, string(fold(nil, []byte(text))))
	})
	if needed == nil {
		return nil
	}
	s := &sieve{folded: slices.ContainsFunc(needed, func(l literal) bool { return l.folded })}
	for _, l := range needed {
		text := []byte(l.text)
		if s.folded {
			text = fold(nil, text)
		}
		s.words = append(s.words, newNeedle(text))
	}
	return s
}

type literal struct {
	text   string
	folded bool
}

// neededWords returns usable words of which each match has one, or nil if there are none.
func neededWords(tree *syntax.Regexp, usable func(string) bool) (best []literal) {
	consider := func(words []literal) {
		shortest := func(words []literal) int {
			return len(slices.MinFunc(words, func(a, b literal) int { return len(a.text) - len(b.text) }).text)
		}
		if words != nil && len(words) <= maxWords && (best == nil || shortest(words) > shortest(best)) {
			best = words
		}
	}
	switch op := tree.Op; {
	case op == syntax.OpLiteral:
		for text := range strings.FieldsFuncSeq(string(tree.Rune), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }) {
			if usable(text) {
				consider([]literal{{text, tree.Flags&syntax.FoldCase != 0}})
			}
		}
	case op == syntax.OpConcat, op == syntax.OpCapture, op == syntax.OpPlus, op == syntax.OpRepeat && tree.Min > 0:
		for _, part := range tree.Sub {
			consider(neededWords(part, usable))
		}
	case op == syntax.OpAlternate:
		var either []literal
		for _, branch := range tree.Sub {
			words := neededWords(branch, usable)
			if words == nil {
				return nil
			}
			either = append(either, words...)
		}
		consider(either)
	}
	return best
}

var escape = newNeedle([]byte(`\u`))

// passes reports whether any of some whole lines could give a match, or is plainly damaged. It may overwrite scratch.
func (s *sieve) passes(lines []byte, scratch *[]byte) bool {
	if s == nil || escape.in(lines) {
		return true
	}
	for line := range bytes.Lines(lines) {
		if line = bytes.TrimSpace(line); len(line) > 0 && (line[0] != '{' || line[len(line)-1] != '}') {
			return true
		}
	}
	if s.folded {
		*scratch = fold((*scratch)[:0], lines)
		lines = *scratch
	}
	return slices.ContainsFunc(s.words, func(word needle) bool { return word.in(lines) })
}
