package search

import (
	"bytes"
	"encoding/binary"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// sieve passes each record that could give a match, judging by its bytes alone.
//
// A match needs one of a few words. JSON writes letters and digits as they are, or as \u escapes, and
// an adapter takes its words from the record or from its own program. So a record with no
// such word and no such escape can be passed over. A nil sieve passes everything.
type sieve struct {
	words  []word
	folded bool
}

type word struct {
	bytes  []byte
	rarest int // the index of the byte to look for
}

const (
	minWord  = 3
	maxWords = 8
	// What jq and the tail themselves put into an event's text.
	builtinWords = "record that is a JSON null true false boolean number string array object"
)

// These jq functions make words that are in neither the record nor the program.
var makesWords = regexp.MustCompile(`\b(ascii_(up|down)case|implode|g?sub|reverse|todate|strftime)\b|@(base|uri|html|sh|csv|tsv)`)

// newSieve returns the sieve for the records of an adapter with some program.
func newSieve(tree *syntax.Regexp, program string) *sieve {
	own := string(fold(nil, []byte(program+builtinWords)))
	needed := neededWords(tree, func(text string) bool {
		// A number can be computed, or spelled anew.
		return len(text) >= minWord && strings.Trim(text, "0123456789eE") != "" && !strings.Contains(own, string(fold(nil, []byte(text))))
	})
	if needed == nil || makesWords.MatchString(program) {
		return nil
	}
	s := &sieve{folded: slices.ContainsFunc(needed, func(l literal) bool { return l.folded })}
	for _, l := range needed {
		w := word{bytes: []byte(l.text)}
		if s.folded {
			w.bytes = fold(nil, w.bytes)
		}
		const commonestFirst = "etaoinsr0lcd1upm2hf3gb45y67w89vk" // any other byte is rarer still
		rarity := func(i int) uint { return uint(strings.IndexByte(commonestFirst, w.bytes[i])) }
		for i := range w.bytes {
			if rarity(i) >= rarity(w.rarest) { // the later, as the first byte of a letter is shared by its whole script
				w.rarest = i
			}
		}
		s.words = append(s.words, w)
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

// passes reports whether any of some whole lines could give a match, or is plainly damaged. It may overwrite scratch.
func (s *sieve) passes(lines []byte, scratch *[]byte) bool {
	if s == nil || (word{bytes: []byte(`\u`)}).in(lines) {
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
	return slices.ContainsFunc(s.words, func(w word) bool { return w.in(lines) })
}

// in is bytes.Contains, which goes by the first byte however common that is.
func (w word) in(text []byte) bool {
	for at := w.rarest; at < len(text); at++ {
		skip := bytes.IndexByte(text[at:], w.bytes[w.rarest])
		if skip < 0 {
			return false
		}
		if at += skip; bytes.HasPrefix(text[at-w.rarest:], w.bytes) {
			return true
		}
	}
	return false
}

// fold appends text in a form in which letters that differ only in case are equal, as are some other bytes.
func fold(to, text []byte) []byte {
	const high, lower = 0x8080808080808080, 0x2020202020202020
	to = slices.Grow(to, len(text))
	for len(text) > 0 {
		if len(text) >= 8 && binary.LittleEndian.Uint64(text)&high == 0 {
			to, text = binary.LittleEndian.AppendUint64(to, binary.LittleEndian.Uint64(text)|lower), text[8:]
			continue
		}
		r, size := utf8.DecodeRune(text)
		least := r
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			least = min(least, other)
		}
		if least < utf8.RuneSelf {
			least |= lower & 0xff
		}
		to, text = utf8.AppendRune(to, least), text[size:]
	}
	return to
}
