package adapter

import (
	"cmp"
	"path"
	"slices"
)

// Recipe says which of the agent's flags belong in a recipe, and on what terms they come back.
type Recipe struct{ Settings []Setting }

// Setting is one thing that a flag sets.
type Setting struct {
	// Flags are its spellings, of which a recipe has the first.
	Flags []string
	// Key is a glob for the KEY of a flag whose value is KEY=VALUE. The first setting that fits counts.
	Key   string
	Value ValueKind
	// Pattern, if it is set, is what a value must match to be stored, as a misplaced prompt would not.
	Pattern Pattern
	// Sets names what it shares with other settings. A flag that is given beats the recorded ones that share a name.
	Sets []string

	// Bypass says that it comes back only with consent, unless its value is one of Safe, which has the strictest first.
	Bypass bool
	Safe   []string
	// Instead undoes a bypass that would hold without its flag too.
	Instead []string
	// Kept says that the agent brings it back by itself when it resumes.
	Kept bool
	// MayChooseModel says that it could take the place of the session's own model, which then has to be given too.
	MayChooseModel bool `toml:"may_choose_model"`
	// With are the arguments that an interactive launch needs beside it, for its session to be proven.
	With []string
}

// ValueKind says which of a setting's values may be stored.
type ValueKind string

// A setting has one of these kinds of value.
const (
	PlainValue   ValueKind = ""        // A name or a list of them is stored.
	PathValue    ValueKind = "path"    // Only the path of something that exists is stored.
	BooleanValue ValueKind = "boolean" // Only true or false is stored.
	SecretValue  ValueKind = "secret"  // No value is stored.
	IgnoredValue ValueKind = "ignored" // Not even the flag is noted.
)

func (r *Recipe) check() (found *fault) {
	const key = "recipe.settings"
	kinds := []ValueKind{PlainValue, PathValue, BooleanValue, SecretValue, IgnoredValue}
	for _, s := range r.Settings {
		_, badGlob := path.Match(s.Key, "")
		found = cmp.Or(found,
			require(len(s.Flags) > 0, key, "has a setting without flags"),
			every(s.Flags, flag.MatchString, key, "is not a flag"),
			require(badGlob == nil, key, "has a key that is not a glob"),
			require(slices.Contains(kinds, s.Value), key, "has a value other than path, boolean, secret and ignored"),
			require(s.Bypass || s.Safe == nil, key, `has "safe" without "bypass"`),
			require(s.Bypass || s.Instead == nil, key, `has "instead" without "bypass"`),
			require(!s.Bypass || !s.Kept || s.Instead != nil, key, `needs "instead" for a bypass that is kept`),
		)
	}
	return found
}
