// Package roots decides which directories hold trusted sessions. Every binary
// gets its roots from Resolve, and nothing is read outside them.
package roots

import (
	"slices"

	"ompkit/internal/config"
	"ompkit/internal/sys/environ"
)

// DefaultProfile names the root that an agent uses when it is told nothing.
const DefaultProfile = "default"

// Origins that more than one place needs to know. The others are only shown.
const (
	FromDefault = "default"
	FromProfile = "profile"
	FromConfig  = "config"
	FromFlag    = "--session-dir"
	FromLaunch  = "launched"
)

// Root is a place where one agent keeps sessions.
type Root struct {
	Agent   string // It is "" for a remembered root whose file cannot be read.
	Profile string // "" for a bare session directory
	Origin  string // how it was found
	Why     string // for a new session, what in the caller's environment has placed it here

	Dir  string   // canonical; what a row calls its root
	Home string   // canonical start of the adapter's globs; "" if the files lie directly in Dir
	Only []string // if set, the names in Dir that belong to this root

	Account Account
	Unowned bool // nothing says whose sessions these are, so Account is only a fallback

	Excluded   string // why nothing here is read, or ""
	Untrusted  bool
	Unreadable bool // It is excluded by a fault, and may hold sessions that the user expects to find.
}

// Account is how to start an agent with the settings and logins that go with a root.
type Account struct {
	Dir     string            // canonical directory of those settings
	Profile string            // the agent's own name for them, if it has profiles
	Env     map[string]string // variables that select them
}

// Locator knows where one agent keeps sessions.
type Locator interface {
	Name() string
	// Sharing says by which variable the agent finds its home, and how to tell that home from that of another agent.
	Sharing() Sharing
	Distrust(search Search) Distrust
	// Locate returns the agent's roots. Where two reach one file, the earlier owns it.
	Locate(search Search, trust Trust) []*Root
}

// Search is what a Locator goes by.
type Search struct {
	Env        environ.Env
	Configured []config.Root // this agent's [[roots]]
	Selector   Selector
}

// Set is every root, with the rules by which they were chosen.
type Set struct {
	Roots    []*Root
	Trust    Trust
	Selector Selector
	Env      environ.Env

	shared map[string]sharedHome // by provider
}

// Resolve finds the roots of all agents. The selector marks some of them as
// wanted but removes none, since a short ID has to be unique among them all.
func Resolve[L Locator](env environ.Env, cfg *config.Config, locators []L, selector Selector) *Set {
	selector = selector.canonical(env)
	searches := make([]Search, len(locators))
	set := &Set{Selector: selector, Env: env}
	set.Trust.add(Distrust{Dirs: cfg.Untrusted})
	for i, locator := range locators {
		searches[i] = Search{Env: env, Selector: selector}
		for _, root := range cfg.Roots {
			if root.Agent == locator.Name() {
				searches[i].Configured = append(searches[i].Configured, root)
			}
		}
		set.Trust.add(locator.Distrust(searches[i]))
	}

	set.shared = decideSharedHomes(locators, searches, set.Trust)
	for i, locator := range locators {
		if home := set.shared[locator.Name()]; home.standing == stranger {
			searches[i].Env = env.With(home.variable, "")
		}
		for _, root := range locator.Locate(searches[i], set.Trust) {
			set.add(root)
		}
	}
	// Last, so that whatever says today whose a directory is comes before a memory of it.
	for _, root := range recall(env) {
		isItsAgent := func(locator L) bool { return locator.Name() == root.Agent }
		if root.Unreadable || slices.ContainsFunc(locators, isItsAgent) {
			set.add(root)
		}
	}
	return set
}

// Homes returns those of an agent that may be read.
func (s *Set) Homes(provider string) (homes []string) {
	for _, root := range s.Roots {
		if root.Agent == provider && root.Home != "" && root.Excluded == "" {
			homes = append(homes, root.Home)
		}
	}
	return homes
}

// ProfileOf returns the name under which a root's home is listed.
func (s *Set) ProfileOf(root *Root) string {
	for _, known := range s.Roots {
		if known.Agent == root.Agent && known.Home == root.Home {
			return known.Profile
		}
	}
	return root.Profile
}

func (s *Set) add(root *Root) {
	// A variable often just points at a root that is already known, by a better name.
	if root.Home != "" && slices.ContainsFunc(s.Roots, func(known *Root) bool {
		return known.Agent == root.Agent && known.Home == root.Home &&
			(known.Profile == root.Profile || root.Profile == DefaultProfile)
	}) {
		return
	}
	if s.Trust.RefusesRoot(root) {
		root.Untrusted, root.Excluded = true, NotResumable
	}
	s.Roots = append(s.Roots, root)
}
