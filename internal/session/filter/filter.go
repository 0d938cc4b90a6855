// Package filter has the selectors that judge a session by its row. Those that choose roots are in package roots.
package filter

import (
	"strings"
	"time"

	"ompkit/internal/session"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
)

// Filter is those selectors as the user gave them. The zero Filter keeps every session.
type Filter struct {
	Since       Moment `json:"since,omitzero"`
	Until       Moment `json:"until,omitzero"`
	Branch      string `json:"branch,omitzero"`
	Running     bool   `json:"running,omitzero"`
	Interactive bool   `json:"interactive,omitzero"`
	Here        bool   `json:"here,omitzero"`
	// Dir is the directory that Here means, if that is not the current one.
	Dir string `json:"-"`
}

// Check refuses a span of time that ends before it begins, so that a mistake is not passed off as an empty list.
func (f Filter) Check(now time.Time) error {
	start, _ := f.Since.span(now)
	_, end := f.Until.span(now)
	if f.Since.isSet() && f.Until.isSet() && !start.Before(end) {
		return exit.Errorf(exit.Usage, "no time is both since %s and until %s", f.Since.words(), f.Until.words()).
			Hint("--since takes the earlier time, and --until the later")
	}
	return nil
}

// Rule is one selector that was given.
type Rule struct {
	// Flag is the selector's name, and value is "" for a switch.
	Flag, value string
	// words say what the rule keeps, after the word "sessions".
	words string
	keeps func(session.Row) bool
	// Why says what is wrong with a row that the rule leaves out.
	Why func(session.Row) string
}

// String returns the selector as it is typed.
func (r *Rule) String() string {
	if r.value == "" {
		return r.Flag
	}
	return r.Flag + " " + printable.Shell(r.value)
}

// Rules are a filter as it holds at one time. A session has to pass them all.
type Rules []*Rule

// At returns the filter's rules, with any age measured back from now.
func (f Filter) At(now time.Time) (rules Rules) {
	if f.Running {
		rules = append(rules, running())
	}
	if f.Here {
		rules = append(rules, here())
	}
	if f.Branch != "" {
		rules = append(rules, onBranch(f.Branch))
	}
	if f.Since.isSet() {
		rules = append(rules, since(f.Since, now))
	}
	if f.Until.isSet() {
		rules = append(rules, until(f.Until, now))
	}
	if f.Interactive {
		rules = append(rules, interactive())
	}
	return rules
}

// Against returns the first rule that leaves a row out, or nil.
func (rules Rules) Against(row session.Row) *Rule {
	for _, rule := range rules {
		if !rule.keeps(row) {
			return rule
		}
	}
	return nil
}

// Words says which sessions the rules keep, as in "here on branch main since 3d ago".
func (rules Rules) Words() string {
	words := make([]string, len(rules))
	for i, rule := range rules {
		words[i] = rule.words
	}
	return printable.Text(strings.Join(words, " "))
}

// Flags returns the names of the selectors.
func (rules Rules) Flags() (flags []string) {
	for _, rule := range rules {
		flags = append(flags, rule.Flag)
	}
	return flags
}
