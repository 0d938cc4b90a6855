package adapter

import (
	"fmt"
	"regexp"
	"sync"
)

// Pattern is an optional regular expression.
type Pattern struct {
	text     string
	compiled func() *regexp.Regexp
}

// patternOf returns a pattern that is known to be valid. It is compiled only if it is used, as most runs use few.
func patternOf(text string) Pattern {
	return Pattern{text: text, compiled: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })}
}

// UnmarshalText checks the pattern.
func (p *Pattern) UnmarshalText(text []byte) error {
	if _, err := regexp.Compile(string(text)); err != nil {
		return err
	}
	*p = patternOf(string(text))
	return nil
}

// GoString returns the expression that makes the pattern.
func (p Pattern) GoString() string { return fmt.Sprintf("patternOf(%#q)", p.text) }

// IsSet reports whether the adapter gives the pattern.
func (p Pattern) IsSet() bool { return p.compiled != nil }

// Matches reports whether the pattern is set and matches s.
func (p Pattern) Matches(s string) bool { return p.IsSet() && p.compiled().MatchString(s) }

// Remove returns s without what the pattern matches.
func (p Pattern) Remove(s string) string {
	if !p.Matches(s) {
		return s
	}
	return p.compiled().ReplaceAllString(s, "")
}
