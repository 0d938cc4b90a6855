package roots

import (
	"slices"
	"strings"

	"ompkit/internal/environ"
	"ompkit/internal/exit"
	"ompkit/internal/files"
)

// Selector narrows a search to some roots. The zero value selects them all.
type Selector struct {
	Provider string
	Profile  string
	Root     string // a row's root, or the home that holds it
	// SessionDir adds an OMP session directory and selects it. Profile and
	// Settings then say whose it is.
	SessionDir string
	// Settings selects the roots whose account lies within this directory.
	Settings string
}

func (s Selector) canonical(env environ.Env) Selector {
	s.Provider = strings.ToLower(s.Provider)
	for _, dir := range []*string{&s.Root, &s.SessionDir, &s.Settings} {
		if *dir != "" {
			*dir = env.Canonical(*dir)
		}
	}
	return s
}

// Admits reports whether the selector wants a root.
func (s Selector) Admits(root *Root) bool {
	switch {
	case s.Provider != "" && s.Provider != root.Provider:
		return false
	case s.Root != "" && s.Root != root.Dir && s.Root != root.Home:
		return false
	case s.SessionDir != "":
		return root.Origin == FromFlag
	}
	return s.AdmitsAccount(root)
}

// AdmitsAccount is Admits for the profile and settings alone.
func (s Selector) AdmitsAccount(root *Root) bool {
	return (s.Profile == "" || strings.EqualFold(s.Profile, root.Profile)) &&
		(s.Settings == "" || files.Within(s.Settings, root.Account.Dir))
}

// Check returns an error if the selector wants no root that can be read, so
// that a misspelt one is not mistaken for an empty one.
func (s *Set) Check() error {
	untrusted := strings.EqualFold(s.Selector.Profile, UntrustedProfile) || s.Trust.Refuses(s.Selector.Root)
	var profiles []string
	for _, root := range s.Roots {
		switch wanted := s.Selector.Admits(root); {
		case wanted && root.Excluded == "":
			return nil
		case wanted && root.Untrusted:
			untrusted = true
		case root.Excluded == "" && root.Profile != "" && !slices.Contains(profiles, root.Profile):
			profiles = append(profiles, root.Profile)
		}
	}
	if untrusted {
		return exit.Errorf(exit.Untrusted, "the selected root is %s", NotResumable)
	}
	failure := exit.Errorf(exit.Failure, "no trusted root matches %s", s.Selector)
	if s.Selector.Profile != "" {
		failure = failure.Hint("the profiles are: %s", strings.Join(profiles, ", "))
	}
	return failure.Hint("omp-sessions --roots lists the roots")
}

// String spells the selector as flags, for a message.
func (s Selector) String() string {
	var words []string
	for _, flag := range [][2]string{
		{"--provider", s.Provider}, {"--profile", s.Profile}, {"--root", s.Root}, {"--session-dir", s.SessionDir},
	} {
		if flag[1] != "" {
			words = append(words, flag[:]...)
		}
	}
	return strings.Join(words, " ")
}
