// Package search finds what was said in sessions. It keeps no index, and so no second copy of
// any conversation: it reads the files, and decodes only the records that could match.
package search

import (
	"errors"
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
	tree, err := syntax.Parse(flags+text, syntax.Perl)
	if err != nil {
		return nil, err
	}
	return &Pattern{re: re, tree: tree}, nil
}

// Find returns the first match in an event's text or, for a call, in the values of its input.
func (p *Pattern) Find(e *event.Event) (match event.Match, found bool) {
	if e.Type == event.Damaged {
		return event.Match{}, false
	}
	// A call with no main argument has its whole input for a text. The keys and escapes in that must not match.
	if !e.TextIsInput && e.Text != string(e.Input) {
		if match, found := p.findInText(e.Text); found {
			return match, true
		}
	}
	return p.findInJSON(gjson.ParseBytes(e.Input))
}

// findInText returns the first match in a text as it is shown: without colours, and with plain newlines.
func (p *Pattern) findInText(text string) (event.Match, bool) {
	text = strings.ReplaceAll(printable.WithoutColour(text), "\r\n", "\n")
	at := p.re.FindStringIndex(text)
	if at == nil {
		return event.Match{}, false
	}
	return event.Match{Text: text, Start: at[0], End: at[1]}, true
}

// findInJSON returns the first match in the strings, numbers and booleans of a value, at any depth.
func (p *Pattern) findInJSON(value gjson.Result) (match event.Match, found bool) {
	switch {
	case value.IsObject() || value.IsArray():
		value.ForEach(func(_, element gjson.Result) bool {
			match, found = p.findInJSON(element)
			return !found
		})
		return match, found
	case value.Type == gjson.Null:
		return event.Match{}, false
	}
	return p.findInText(value.String())
}

// Matches reports whether Find would find anything.
func (p *Pattern) Matches(e *event.Event) bool {
	_, found := p.Find(e)
	return found
}

func (p *Pattern) pick(_ *session.Session, e *event.Event) bool { return p.Matches(e) }

func (p *Pattern) prefilter(spec *adapter.Adapter) *prefilter {
	return newPrefilter(p.tree, spec.Program.Text)
}

func (*Pattern) reach(*session.Session) reach { return singleRecords }
