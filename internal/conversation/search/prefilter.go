package search

import (
	"bytes"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"ompkit/internal/sys/needle"
)

// prefilter passes each record that could give a match, judging by its bytes alone.
//
// A match needs one of a few words, and an adapter with a [search] table promises that a word in an event is
// spelled out in its record. So a record with no such word can be passed over. A nil prefilter passes everything.
type prefilter struct {
	words []needle.Needle
	// folded says that the words are case-folded, and so the records have to be.
	folded bool
	// signs mark the records that can give one of the words without spelling it out.
	signs []needle.Needle
	// borrowers mark the records whose events may have their words from an earlier record.
	borrowers [][]byte
}

// looksBack matches where a program looks for earlier records by a fixed text. An adapter with
// a [search] table takes words from an earlier record only in that way, and only for a record that has that text.
var looksBack = regexp.MustCompile(`earlier\(("(?:[^"\\]|\\[^(])+")\)`)

const (
	minWordLength = 3
	maxWords      = 8
)

// These escapes can hide a word: a colour code in the middle of any, and a letter's own in one that is not ASCII.
var (
	colourEscape  = needle.New([]byte(`\u001b`))
	unicodeEscape = needle.New([]byte(`\u`))
)

// newPrefilter returns the prefilter for a pattern and the records of an adapter with the given program, which adds
// ownTexts as adapter.Search describes. It returns nil if it could rule nothing out.
func newPrefilter(tree *syntax.Regexp, program string, ownTexts map[string]string) *prefilter {
	needed := neededWords(tree, func(word string) bool {
		// A number need not be in the record as it is shown, since it can be computed or spelled anew.
		mayBeNumber := strings.Trim(word, "0123456789eE") == ""
		return len(word) >= minWordLength && !mayBeNumber
	})
	if needed == nil {
		return nil
	}
	f := &prefilter{folded: slices.ContainsFunc(needed, func(l literal) bool { return l.folded })}
	f.signs = signsOf(needed, ownTexts)
	for _, word := range needed {
		text := []byte(word.text)
		if f.folded {
			text = fold(nil, text)
		}
		f.words = append(f.words, needle.New(text))
	}
	for _, call := range looksBack.FindAllStringSubmatch(program, -1) {
		f.borrowers = append(f.borrowers, []byte(gjson.Parse(call[1]).Str))
	}
	return f
}

// signsOf returns what marks the records that can give one of some words without spelling it out.
func signsOf(words []literal, ownTexts map[string]string) []needle.Needle {
	signs := []needle.Needle{colourEscape}
	for _, word := range words {
		if strings.ContainsFunc(word.text, func(r rune) bool { return r > unicode.MaxASCII }) {
			signs[0] = unicodeEscape
		}
		for text, sign := range ownTexts {
			if bytes.Contains(fold(nil, []byte(text)), fold(nil, []byte(word.text))) {
				signs = append(signs, needle.New([]byte(sign)))
			}
		}
	}
	return signs
}

// alone returns a list of just the prefilter, which is empty if that passes everything.
func (f *prefilter) alone() []*prefilter {
	if f == nil {
		return nil
	}
	return []*prefilter{f}
}

// literal is a word in a pattern. It is folded if it matches in any letter case.
type literal struct {
	text   string
	folded bool
}

// neededWords returns a set of usable words such that each match has one of them, or nil if there is no such set.
// Of several sets it prefers the one whose shortest word is longest, since that rules out the most records.
func neededWords(tree *syntax.Regexp, usable func(string) bool) (best []literal) {
	consider := func(words []literal) {
		if words == nil || len(words) > maxWords {
			return
		}
		if best == nil || shortestLength(words) > shortestLength(best) {
			best = words
		}
	}
	switch {
	case tree.Op == syntax.OpLiteral:
		for word := range strings.FieldsFuncSeq(string(tree.Rune), separatesWords) {
			if usable(word) {
				consider([]literal{{text: word, folded: tree.Flags&syntax.FoldCase != 0}})
			}
		}
	case needsEveryPart(tree):
		for _, part := range tree.Sub {
			consider(neededWords(part, usable))
		}
	case tree.Op == syntax.OpAlternate:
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

// needsEveryPart reports whether an expression matches only where each of its subexpressions does.
func needsEveryPart(tree *syntax.Regexp) bool {
	if tree.Op == syntax.OpRepeat {
		return tree.Min > 0
	}
	return tree.Op == syntax.OpConcat || tree.Op == syntax.OpCapture || tree.Op == syntax.OpPlus
}

func separatesWords(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }

func shortestLength(words []literal) int {
	shortest := slices.MinFunc(words, func(a, b literal) int { return len(a.text) - len(b.text) })
	return len(shortest.text)
}

// passesRecord reports whether one record of a file that has passed could give a match, or is plainly damaged.
func (f *prefilter) passesRecord(record []byte) bool {
	marksRecord := func(borrower []byte) bool { return bytes.Contains(record, borrower) }
	return f.passes(record, new([]byte)) || slices.ContainsFunc(f.borrowers, marksRecord)
}

// passes reports whether any of some whole lines could give a match, or is plainly damaged. It may overwrite scratch.
func (f *prefilter) passes(lines []byte, scratch *[]byte) bool {
	if f == nil || slices.ContainsFunc(f.signs, func(sign needle.Needle) bool { return sign.In(lines) }) {
		return true
	}
	for line := range bytes.Lines(lines) {
		record := bytes.TrimSpace(line)
		if len(record) > 0 && (record[0] != '{' || record[len(record)-1] != '}') {
			return true
		}
	}
	searched := lines
	if f.folded {
		*scratch = fold((*scratch)[:0], lines)
		searched = *scratch
	}
	return slices.ContainsFunc(f.words, func(word needle.Needle) bool { return isOutsideFormat(word, searched, lines) })
}

// isOutsideFormat reports whether a word is in searched, which is lines or their folded form, other than as part of
// the format. Where folding has moved the bytes, it takes any place for such a one.
func isOutsideFormat(word needle.Needle, searched, lines []byte) bool {
	format := formatFinder{lines: lines}
	for from := 0; ; {
		at := word.Index(searched[from:])
		if at < 0 {
			return false
		}
		if len(searched) != len(lines) || !format.has(from+at) {
			return true
		}
		from += at + word.Len()
	}
}
