package pane

import (
	"iter"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"ompkit/internal/session/event"
	"ompkit/internal/sys/printable"
)

// placement says where in an event's lines its matches are.
//
// A match is found in what was said, so that it is the same one at any width, folded or not. The layout then wraps,
// indents and cuts that text, and drops its Markdown. What survives is the ink: the characters other than spaces and
// margins. So a match is looked for in the ink of the lines and, where it occurs more than once, is told apart by the
// letters around it.
type placement struct {
	ink string
	// lineStarts has the offset in ink of each line.
	lineStarts []int
	// matches has the ink of each match, which is empty for one that the lines do not show.
	matches []extent
	// taken has the start of each of those, and next is the end of the latest.
	taken map[int]bool
	next  int
}

// extent is a part of a text, in bytes.
type extent struct{ start, end int }

const (
	// contextLetters is how many letters are compared on each side of a match.
	contextLetters = 16
	// maxCandidates limits the work for a match that fits nowhere perfectly.
	maxCandidates = 64
)

func place(e *event.Event, matches iter.Seq[event.Match], lines []string, unfolded bool) *placement {
	p := &placement{}
	for match := range matches {
		if p.taken == nil {
			p.read(lines)
		}
		// A fold hides most of a result and all of an input, and may show the same word for another reason.
		mayBeHidden := !unfolded && (e.Type == event.Result || (e.Type == event.Call && match.Text != e.Text))
		p.matches = append(p.matches, p.locate(match, mayBeHidden))
	}
	return p
}

// read takes in the ink of an event's lines.
func (p *placement) read(lines []string) {
	var ink strings.Builder
	for _, line := range lines {
		p.lineStarts = append(p.lineStarts, ink.Len())
		plain := printable.WithoutColour(line)
		// A heading is nobody's words, and a result's label repeats those of its call.
		if isIndented(plain) && !strings.HasPrefix(plain, "  ◂ ") {
			ink.WriteString(inkOf(plain))
		}
	}
	p.lineStarts = append(p.lineStarts, ink.Len())
	p.ink = ink.String()
	p.taken = map[int]bool{}
}

func isInk(r rune) bool { return !unicode.IsSpace(r) && r != '│' && r != '▎' && r != '↵' }

func isLetter(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func inkOf(text string) string { return keep(text, isInk) }

func keep(text string, wanted func(rune) bool) string {
	return strings.Map(func(r rune) rune {
		if wanted(r) {
			return r
		}
		return -1
	}, text)
}

// locate returns the ink of a match. If styling or a table's columns have taken it apart, it settles for less of it.
func (p *placement) locate(match event.Match, mayBeHidden bool) extent {
	said := printable.Text(match.Text[match.Start:match.End])
	if at := p.claim(inkOf(said), match, mayBeHidden); at.end > 0 || mayBeHidden {
		return at
	}
	isNoMark := func(r rune) bool { return isInk(r) && !strings.ContainsRune("*_`~#\\", r) }
	if at := p.claim(keep(said, isNoMark), match, false); at.end > 0 {
		return at
	}
	for word := range strings.FieldsFuncSeq(said, func(r rune) bool { return !isLetter(r) }) {
		// Only the first word has the match's own letters before it. They must agree, since a word proves little.
		match.End = min(match.Start+strings.Index(said, word)+len(word), match.End)
		return p.claim(word, match, true)
	}
	return extent{}
}

// claim returns the occurrence of some ink whose surroundings are most like those of a match, and that no other match
// has. If it needs proof, one whose surroundings differ will not do.
func (p *placement) claim(ink string, match event.Match, needsProof bool) (best extent) {
	before := match.Text[:match.Start]
	after := match.Text[match.End:]
	bestScore := -1
	for start := range p.candidates(ink) {
		left := agreement(before, p.ink[:start], backwards)
		right := agreement(after, p.ink[start+len(ink):], forwards)
		score := left.letters + right.letters
		isProven := score >= contextLetters || (left.toLineEnd && right.toLineEnd)
		if score > bestScore && (isProven || !needsProof) {
			bestScore = score
			best = extent{start, start + len(ink)}
		}
		if left.whole && right.whole {
			break
		}
	}
	if best.end > 0 {
		p.taken[best.start] = true
		p.next = best.end
	}
	return best
}

// candidates yields the free occurrences of some ink. It goes round from the last, as matches are mostly in order.
func (p *placement) candidates(ink string) iter.Seq[int] {
	return func(yield func(int) bool) {
		tried := 0
		for _, part := range []extent{{p.next, len(p.ink)}, {0, p.next}} {
			for ink != "" && tried < maxCandidates {
				offset := strings.Index(p.ink[part.start:part.end], ink)
				if offset < 0 {
					break
				}
				start := part.start + offset
				if !p.taken[start] && !yield(start) {
					return
				}
				part.start = start + 1
				tried++
			}
		}
	}
}

// direction takes one rune off an end of a text.
type direction func(text string) (r rune, rest string)

func forwards(text string) (rune, string) {
	r, size := utf8.DecodeRuneInString(text)
	return r, text[size:]
}

func backwards(text string) (rune, string) {
	r, size := utf8.DecodeLastRuneInString(text)
	return r, text[:len(text)-size]
}

// likeness is how far the letters on one side of a match are those on the same side of a candidate.
type likeness struct {
	letters int
	// toLineEnd says that they agree for the rest of the match's line, and whole that no difference was found at all.
	toLineEnd, whole bool
}

func agreement(said, shown string, take direction) (like likeness) {
	// The limit keeps a long run of punctuation from being read again for each match in it.
	const maxRunes = 8 * contextLetters
	for seen := 0; said != "" && like.letters < contextLetters && seen < maxRunes; seen++ {
		var want, got rune
		want, said = take(said)
		if want == '\n' {
			like.toLineEnd = true
		}
		if !isLetter(want) {
			continue
		}
		for skipped := 0; shown != "" && !isLetter(got) && skipped < maxRunes; skipped++ {
			got, shown = take(shown)
		}
		if got != want {
			return like
		}
		like.letters++
	}
	like.toLineEnd = true
	like.whole = true
	return like
}

// linesOf returns the first and the last line of a match, counted from the event's first.
func (p *placement) linesOf(nth int) (first, last int, shown bool) {
	at := p.matches[nth]
	return sort.SearchInts(p.lineStarts, at.start+1) - 1, sort.SearchInts(p.lineStarts, at.end) - 1, at.end > 0
}

// inLine yields the number of each match that has ink in a line, and its part of the line's plain text.
func (p *placement) inLine(line int, plain string) iter.Seq2[int, extent] {
	return func(yield func(int, extent) bool) {
		if len(p.matches) == 0 {
			return
		}
		var offsets []int // These are the offsets in plain of each byte of its ink.
		for offset, r := range plain {
			for i := 0; isInk(r) && i < utf8.RuneLen(r); i++ {
				offsets = append(offsets, offset+i)
			}
		}
		own := extent{p.lineStarts[line], p.lineStarts[line+1]}
		for nth, at := range p.matches {
			start := max(at.start, own.start) - own.start
			end := min(at.end, own.end) - own.start
			if start < end && !yield(nth, extent{offsets[start], offsets[end-1] + 1}) {
				return
			}
		}
	}
}
