// Package search finds what was said in sessions. It keeps no index, and so no second copy of
// any conversation: it reads the files, and decodes only the records that could match.
package search

import (
	"errors"
	"iter"
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/tidwall/gjson"

	"ompkit/internal/adapter"
	"ompkit/internal/session"
	"ompkit/internal/session/event"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
)

// Pattern is a regular expression, in which ^ and $ are the ends of a line.
type Pattern struct {
	re   *regexp.Regexp
	tree *syntax.Regexp
}

// Compile reads a pattern in Go's syntax.
func Compile(text string, ignoreCase bool) (*Pattern, error) {
	// The text is first parsed without the flags, so that a message quotes only what the user wrote.
	_, err := syntax.Parse(text, syntax.Perl)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, exit.Errorf(exit.Usage, "--grep: %s: %s", fault.Code, fault.Expr).
			Hint(`it is a regular expression; \Q...\E takes text as it is`)
	}
	flags := "(?m)"
	if ignoreCase {
		flags = "(?mi)"
	}
	re, err := regexp.Compile(flags + text)
	if err != nil {
		return nil, err
	}
	return Of(re), nil
}

// Of returns the pattern for an expression that is compiled already.
func Of(re *regexp.Regexp) *Pattern {
	tree, _ := syntax.Parse(re.String(), syntax.Perl) // What has been compiled can be parsed.
	return &Pattern{re: re, tree: tree}
}

// Regexp returns the pattern's expression, with its flags.
func (p *Pattern) Regexp() *regexp.Regexp { return p.re }

// Find returns the first match in an event's Texts.
func (p *Pattern) Find(e *event.Event) (match event.Match, found bool) {
	for text := range Texts(e) {
		if at := p.re.FindStringIndex(text); at != nil {
			return event.Match{Text: text, Start: at[0], End: at[1]}, true
		}
	}
	return event.Match{}, false
}

// Texts yields all that is searched of an event: its text and, for a call, the values of its input.
func Texts(e *event.Event) iter.Seq[string] {
	return func(yield func(string) bool) {
		if e.Type == event.Damaged {
			return
		}
		// A call with no main argument has its whole input for a text. The keys and escapes in that must not match.
		isOwnText := !e.TextIsInput && e.Text != string(e.Input)
		if isOwnText && !yield(asShown(e.Text)) {
			return
		}
		yieldValues(gjson.ParseBytes(e.Input), yield)
	}
}

// asShown returns a text without colours, and with plain newlines.
func asShown(text string) string {
	return strings.ReplaceAll(printable.WithoutColour(text), "\r\n", "\n")
}

// yieldValues yields the strings, numbers and booleans of a value, at any depth. It reports whether more are wanted.
func yieldValues(value gjson.Result, yield func(string) bool) (more bool) {
	if !value.IsObject() && !value.IsArray() {
		return value.Type == gjson.Null || yield(asShown(value.String()))
	}
	more = true
	value.ForEach(func(_, element gjson.Result) bool {
		more = yieldValues(element, yield)
		return more
	})
	return more
}

// Matches reports whether Find would find anything.
func (p *Pattern) Matches(e *event.Event) bool {
	_, found := p.Find(e)
	return found
}

// pick passes over a notice of an unknown record, since its text is made of the format's words.
func (p *Pattern) pick(_ *session.Session, e *event.Event) bool {
	return e.Type != event.Unsupported && p.Matches(e)
}

func (p *Pattern) recordFilter(spec *adapter.Adapter) *prefilter {
	return newPrefilter(p.tree, spec.Program().Text, spec.Search.OwnTexts)
}

func (p *Pattern) required(spec *adapter.Adapter) []*prefilter { return p.recordFilter(spec).alone() }

func (*Pattern) exempts(*session.Session) bool { return false }
