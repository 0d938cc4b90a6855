package roots

import (
	"slices"
	"strings"

	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/exit"
)

// Selector narrows a search to some roots. The zero value selects them all.
type Selector struct {
	Agent   string
	Profile string
	// Root is a row's root, or the home that holds it.
	Root string
	// SessionDir adds a directory in which session files lie directly, and selects it. Profile and
	// Accounts then say whose it is.
	SessionDir string
	// Accounts, if set, selects roots by their settings and logins.
	Accounts func(Account) bool
	// AccountsFrom says what has set Accounts, for a message.
	AccountsFrom string
}

func (s Selector) canonical(env environ.Env) Selector {
	s.Agent = strings.ToLower(s.Agent)
	for _, dir := range []*string{&s.Root, &s.SessionDir} {
		if *dir != "" {
			*dir = env.Canonical(*dir)
		}
	}
	return s
}

// NamesRoot reports whether the user has said which root is meant.
func (s Selector) NamesRoot() bool { return s.Profile != "" || s.Root != "" || s.SessionDir != "" }

// Admits reports whether the selector wants a root.
func (s Selector) Admits(root *Root) bool {
	switch {
	case s.Agent != "" && s.Agent != root.Agent:
		return false
	case s.Root != "" && s.Root != root.Dir && s.Root != root.Home:
		return false
	case s.SessionDir != "":
		return root.Origin == FromFlag
	}
	return s.AdmitsOwner(root.profileToSelect(), root.Account)
}

// AdmitsOwner is Admits for a profile and its account alone.
func (s Selector) AdmitsOwner(profile string, account Account) bool {
	return (s.Profile == "" || strings.EqualFold(s.Profile, profile)) && (s.Accounts == nil || s.Accounts(account))
}

// Check returns an error if the selector wants no root that can be read, so
// that a misspelt one is not mistaken for an empty one.
func (s *Set) Check() error {
	untrusted := s.Trust.RefusesProfile(s.Selector.Profile) || s.Trust.Refuses(s.Selector.Root)
	var profiles []string
	for _, root := range s.Roots {
		wanted := s.Selector.Admits(root)
		switch {
		case wanted && root.Excluded == "":
			return nil
		case wanted && root.Untrusted:
			untrusted = true
		case root.Excluded == "" && root.Profile != "" && !slices.Contains(profiles, root.Profile):
			profiles = append(profiles, root.Profile)
		}
	}
	if untrusted {
		return Refusal("the selected root")
	}
	failure := exit.Errorf(exit.Failure, "no trusted root matches %s", s.Selector)
	if s.Selector.Profile != "" {
		failure = failure.Hint("the profiles are: %s", strings.Join(profiles, ", "))
	}
	return failure.Hint("omp-sessions --roots lists the roots")
}

// Only returns the first of an agent's roots that the selector wants, for a new session to go in.
func (s *Set) Only(agent string) (*Root, error) {
	for _, root := range s.Roots {
		if root.Agent == agent && root.Only == nil && s.Selector.Admits(root) {
			return root, nil
		}
	}
	return nil, exit.Errorf(exit.Failure, "%s has no root that matches %s", agent, s.Selector).
		Hint("omp-sessions --roots lists the roots")
}

// String says what did the selecting, for a message.
func (s Selector) String() string {
	if s.Accounts != nil {
		return s.AccountsFrom
	}
	var words []string
	for _, flag := range [][2]string{
		{"--provider", s.Agent}, {"--profile", s.Profile}, {"--root", s.Root}, {"--session-dir", s.SessionDir},
	} {
		if flag[1] != "" {
			words = append(words, flag[:]...)
		}
	}
	return strings.Join(words, " ")
}
