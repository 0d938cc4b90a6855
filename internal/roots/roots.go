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

// These are the origins that more than one place needs to know. The others are only shown.
const (
	FromDefault = "default"
	FromProfile = "profile"
	FromConfig  = "config"
	FromFlag    = "--session-dir"
	FromLaunch  = "launched"
)

// Root is a place where one agent keeps sessions.
type Root struct {
	// Agent is "" for a remembered root whose file cannot be read.
	Agent string
	// Profile is "" for a bare session directory.
	Profile string
	// Origin says how the root was found.
	Origin string
	// ByVariable says that a variable of the caller's has placed a new session here.
	ByVariable bool
	// Why names that variable for a message, or else one that was passed over.
	Why string
	// Dir is canonical, and is what a row calls its root.
	Dir string
	// Home is the canonical directory where the adapter's globs start, or "" if the files lie directly in Dir.
	Home string
	// Only, if set, has the names in Dir that belong to this root.
	Only []string

	Account Account
	// Unowned means that nothing says whose sessions these are, so Account is only a fallback.
	Unowned bool

	// Excluded says why nothing here is read. It is "" for a root that is read.
	Excluded  string
	Untrusted bool
	// Unreadable means that a fault excludes the root, which may hold sessions that the user expects to find.
	Unreadable bool
}

// Unknown returns what stands for the root of an agent's process whose session is not known.
func Unknown(agent string) *Root { return &Root{Agent: agent, Origin: FromDefault} }

// Account is how to start an agent with the settings and logins that go with a root.
type Account struct {
	// Dir is the canonical directory of those settings.
	Dir string
	// Profile is the agent's own name for them, if it has profiles.
	Profile string
	// Env has the variables that select them.
	Env map[string]string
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
	Env environ.Env
	// Configured has the config's [[roots]] entries for this agent.
	Configured []config.Root
	Selector   Selector
}

// Set is every root, with the rules by which they were chosen.
type Set struct {
	Roots    []*Root
	Trust    Trust
	Selector Selector
	Env      environ.Env

	// shared has, by its name, each agent that is not the owner of the home that its variable names.
	shared map[string]sharedHome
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
	// Remembered roots come last, so that today's word on who owns a directory outranks a memory of it.
	for _, root := range recall(env) {
		isItsAgent := func(locator L) bool { return locator.Name() == root.Agent }
		if root.Unreadable || slices.ContainsFunc(locators, isItsAgent) {
			set.add(root)
		}
	}
	return set
}

// Readable returns those of an agent's roots that may be read, in order.
func (s *Set) Readable(agent string) (readable []*Root) {
	for _, root := range s.Roots {
		if root.Agent == agent && root.Excluded == "" {
			readable = append(readable, root)
		}
	}
	return readable
}

// Homes returns those of an agent's homes that may be read.
func (s *Set) Homes(agent string) (homes []string) {
	for _, root := range s.Readable(agent) {
		if root.Home != "" {
			homes = append(homes, root.Home)
		}
	}
	return homes
}

// AtHome returns the root that an agent has in a home, or nil. One that the selector wants goes ahead of any other.
func (s *Set) AtHome(agent, home string) (found *Root) {
	for _, root := range s.Readable(agent) {
		if root.Home == home && (found == nil || s.Selector.Admits(root) && !s.Selector.Admits(found)) {
			found = root
		}
	}
	return found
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
	isSame := func(known *Root) bool {
		return known.Agent == root.Agent && known.Home == root.Home &&
			(known.Profile == root.Profile || root.Profile == DefaultProfile)
	}
	if root.Home != "" && slices.ContainsFunc(s.Roots, isSame) {
		return
	}
	if s.Trust.RefusesRoot(root) {
		root.Untrusted = true
		root.Excluded = NotResumable
	}
	s.Roots = append(s.Roots, root)
}
