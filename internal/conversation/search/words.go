package search

import (
	"context"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"

	"ompkit/internal/adapter"
	"ompkit/internal/conversation"
	"ompkit/internal/session"
	"ompkit/internal/session/event"
)

// Words is the Query for the sessions in which each of some words was said, anywhere and in any order.
type Words struct {
	// Pattern matches any of the words.
	*Pattern
	each []*Pattern
}

// NewWords returns the words in a text, or nil if it has none. A word with no capital matches in any letter case.
func NewWords(text string) *Words {
	var words Words
	var sources []string
	for word := range strings.FieldsSeq(strings.ToValidUTF8(text, "")) {
		source := "(" + regexp.QuoteMeta(word) + ")"
		if word == strings.ToLower(word) {
			source = "((?i)" + regexp.QuoteMeta(word) + ")"
		}
		pattern, _ := Compile(source, false) // A quoted word is always a valid pattern.
		words.each = append(words.each, pattern)
		sources = append(sources, source)
	}
	if sources == nil {
		return nil
	}
	words.Pattern, _ = Compile(strings.Join(sources, "|"), false)
	return &words
}

// WasSaid reports whether an event counts in a search for words.
// What was only put in front of the model does not, since much of that is the same in every session.
func WasSaid(e *event.Event) bool { return e.Type != event.Context }

func (w *Words) pick(of *session.Session, e *event.Event) bool {
	return WasSaid(e) && w.Pattern.pick(of, e)
}

// typedTexts returns the commands among an adapter's own texts. The user has typed those, but nobody said the others.
func typedTexts(spec *adapter.Adapter) map[string]string {
	texts := maps.Clone(spec.Search.OwnTexts)
	maps.DeleteFunc(texts, func(text, _ string) bool { return !strings.HasPrefix(text, "/") })
	return texts
}

func (w *Words) recordFilter(spec *adapter.Adapter) *prefilter {
	return newPrefilter(w.tree, spec.Program().Text, typedTexts(spec))
}

func (w *Words) required(spec *adapter.Adapter) (all []*prefilter) {
	for _, word := range w.each {
		all = append(all, newPrefilter(word.tree, spec.Program().Text, typedTexts(spec)).alone()...)
	}
	return all
}

// WordSearcher looks for some words in the sessions of one machine. WordSearch describes its methods.
type WordSearcher interface {
	Verdicts(ctx context.Context, sessions []*session.Session) iter.Seq2[*session.Session, bool]
	Lines(ctx context.Context, of *session.Session, count int) []Said
}

// WordSearch is a Search for Words.
type WordSearch struct {
	search *Search
	words  *Words
}

// NewWordSearch returns a search for words. It is safe for concurrent use.
func NewWordSearch(reader conversation.Reader, adapters []*adapter.Adapter, words *Words) WordSearch {
	return WordSearch{search: New(reader, adapters, words), words: words}
}

// Verdicts yields the sessions in order, each with whether it has all the words. It ends early once ctx is done.
// A session that cannot be read counts as far as it can.
func (s WordSearch) Verdicts(ctx context.Context, sessions []*session.Session) iter.Seq2[*session.Session, bool] {
	return func(yield func(*session.Session, bool) bool) {
		judge := func(i int, candidates []*session.Session) bool {
			return len(candidates) > 0 && s.hasAll(ctx, sessions[i])
		}
		const singly = 1 // Somebody is watching, so a hit must not wait for a long session behind it.
		for i, hasAll := range withCandidates(ctx, s.search, sessions, singly, judge) {
			if ctx.Err() != nil || !yield(sessions[i], hasAll) {
				return
			}
		}
	}
}

// hasAll reads a session only until it has met each of the words.
func (s WordSearch) hasAll(ctx context.Context, of *session.Session) bool {
	missing := slices.Clone(s.words.each)
	for e, err := range s.search.ownEvents(ctx, of) {
		if err != nil {
			continue
		}
		missing = slices.DeleteFunc(missing, func(word *Pattern) bool { return word.Matches(e) })
		if len(missing) == 0 {
			return true
		}
	}
	return false
}

// Said is an event that has one of the words, and where.
type Said struct {
	Event event.Event
	Match event.Match
}

// Lines returns, in order, the first so many events of a session that have any of the
// words, and behind those the first for each word that would otherwise not be seen.
func (s WordSearch) Lines(ctx context.Context, of *session.Session, count int) (lines []Said) {
	missing := slices.Clone(s.words.each)
	for e, err := range s.search.ownEvents(ctx, of) {
		if err != nil {
			continue
		}
		shown := s.words.Pattern
		if at := slices.IndexFunc(missing, func(word *Pattern) bool { return word.Matches(e) }); at >= 0 {
			shown = missing[at]
		} else if len(lines) >= count {
			continue
		}
		match, _ := shown.Find(e)
		lines = append(lines, Said{Event: *e, Match: match})
		missing = slices.DeleteFunc(missing, func(word *Pattern) bool { return word.Matches(e) })
		if len(missing) == 0 && len(lines) >= count {
			break
		}
	}
	return lines
}
