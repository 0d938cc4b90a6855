package search

import (
	"bytes"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

// prefilter passes each record that could give a match, judging by its bytes alone.
//
// A match needs one of a few words. JSON writes letters and digits as they are, or as \u escapes, and
// a built-in adapter takes its words whole from the record or from its own program. So a record with
// no such word and no such escape can be passed over. A nil prefilter passes everything.
type prefilter struct {
	words []needle
	// folded says that the words are case-folded, and so the records have to be.
	folded bool
	// borrowers mark the records whose events may have their words from an earlier record.
	borrowers [][]byte
}

// looksBack matches where a program looks for earlier records by a fixed text. A built-in
// adapter takes words from an earlier record only in that way, and only for a record that has the text too.
var looksBack = regexp.MustCompile(`\bearlier\(("(?:[^"\\]|\\[^(])+")\)`)

const (
	minWordLength = 3
	maxWords      = 8
	// builtinWords are those that jq and the tail themselves put into an event's text.
	builtinWords = "record that is a JSON null true false boolean number string array object"
)

// newPrefilter returns the prefilter for a pattern and the records of an adapter with the given program. It takes
// the words in added to be in any event, without being in its record. It returns nil if it could rule nothing out.
func newPrefilter(tree *syntax.Regexp, program, added string) *prefilter {
	adaptersOwn := string(fold(nil, []byte(added)))
	needed := neededWords(tree, func(word string) bool {
		// A number need not be in the record as it is shown, since it can be computed or spelled anew.
		mayBeNumber := strings.Trim(word, "0123456789eE") == ""
		if len(word) < minWordLength || mayBeNumber {
			return false
		}
		return !strings.Contains(adaptersOwn, string(fold(nil, []byte(word))))
	})
	if needed == nil {
		return nil
	}
	f := &prefilter{folded: slices.ContainsFunc(needed, func(l literal) bool { return l.folded })}
	for _, word := range needed {
		text := []byte(word.text)
		if f.folded {
			text = fold(nil, text)
		}
		f.words = append(f.words, newNeedle(text))
	}
	for _, call := range looksBack.FindAllStringSubmatch(program, -1) {
		f.borrowers = append(f.borrowers, []byte(gjson.Parse(call[1]).Str))
	}
	return f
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

var unicodeEscape = newNeedle([]byte(`\u`))

// passesRecord reports whether one record of a file that has passed could give a match, or is plainly damaged.
func (f *prefilter) passesRecord(record []byte) bool {
	marksRecord := func(borrower []byte) bool { return bytes.Contains(record, borrower) }
	return f.passes(record, new([]byte)) || slices.ContainsFunc(f.borrowers, marksRecord)
}

// passes reports whether any of some whole lines could give a match, or is plainly damaged. It may overwrite scratch.
func (f *prefilter) passes(lines []byte, scratch *[]byte) bool {
	if f == nil || unicodeEscape.in(lines) {
		return true
	}
	for line := range bytes.Lines(lines) {
		record := bytes.TrimSpace(line)
		if len(record) > 0 && (record[0] != '{' || record[len(record)-1] != '}') {
			return true
		}
	}
	if f.folded {
		*scratch = fold((*scratch)[:0], lines)
		lines = *scratch
	}
	return slices.ContainsFunc(f.words, func(word needle) bool { return word.in(lines) })
}
