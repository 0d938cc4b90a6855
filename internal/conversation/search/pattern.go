// Package search finds what was said in sessions. It keeps no index, and so no second copy of
// any conversation: it reads the files, and decodes only the records that could match.
package search

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/tidwall/gjson"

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
	flags := "(?m)"
	if ignoreCase {
		flags = "(?mi)"
	}
	_, err := syntax.Parse(text, syntax.Perl) // so that the message quotes only what the user wrote
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, exit.Errorf(exit.Usage, "--grep: %s: %s", fault.Code, fault.Expr).Hint(`it is a regular expression; \Q...\E takes text as it is`)
	}
	p := &Pattern{}
	if p.re, err = regexp.Compile(flags + text); err == nil {
		p.tree, err = syntax.Parse(flags+text, syntax.Perl)
	}
	return p, err
}

// Find returns the first match in an event's text or, for a call, in the values of its input.
func (p *Pattern) Find(e *event.Event) (match event.Match, found bool) {
	try := func(text string) bool {
		text = strings.ReplaceAll(printable.WithoutColour(text), "\r\n", "\n")
		if at := p.re.FindStringIndex(text); at != nil {
			match, found = event.Match{Text: text, Start: at[0], End: at[1]}, true
		}
		return found
	}
	// A call with no main argument has its whole input for a text, with the keys and escapes.
	if e.Type == event.Damaged || e.Text != string(e.Input) && try(e.Text) {
		return match, found
	}
	var within func(_, value gjson.Result) bool
	within = func(_, value gjson.Result) bool {
		if value.IsObject() || value.IsArray() {
			value.ForEach(within)
		} else if value.Type != gjson.Null {
			try(value.String())
		}
		return !found
	}
	within(gjson.Result{}, gjson.ParseBytes(e.Input))
	return match, found
}

// Matches reports whether Find would find anything.
func (p *Pattern) Matches(e *event.Event) bool {
	_, found := p.Find(e)
	return found
}
