package agent

import (
	"slices"
	"strings"

	"ompkit/internal/adapter"
	"ompkit/internal/config"
	"ompkit/internal/sys/exit"
)

// Registry is all the agents, in the order in which an installed one is taken by default.
type Registry []Agent

// Named returns the agent with a name, or nil if there is none.
func (r Registry) Named(name string) Agent {
	for _, a := range r {
		if a.Name() == name {
			return a
		}
	}
	return nil
}

// Names returns the names of the agents, in order.
func (r Registry) Names() (names []string) {
	for _, a := range r {
		names = append(names, a.Name())
	}
	return names
}

// Listed returns the agents whose sessions can be listed, sorted by name.
func (r Registry) Listed() Registry {
	listed := slices.DeleteFunc(slices.Clone(r), func(a Agent) bool { return !a.Adapter().HasSessions() })
	slices.SortFunc(listed, func(a, b Agent) int { return strings.Compare(a.Name(), b.Name()) })
	return listed
}

// CheckListed returns an error that names the listed agents, unless name is one of them.
func (r Registry) CheckListed(name string) error {
	if a := r.Named(name); a != nil && a.Adapter().HasSessions() {
		return nil
	}
	return exit.Errorf(exit.Usage, "unknown provider %q", name).
		Hint("the providers are: %s", strings.Join(r.Listed().Names(), ", "))
}

// First returns the first agent that has an optional interface, or nil.
func First[Optional any](r Registry) Agent {
	for _, a := range r {
		if _, has := a.(Optional); has {
			return a
		}
	}
	return nil
}

// ForConfig returns the names that the user's config may use.
func (r Registry) ForConfig() config.Agents {
	names := config.Agents{All: slices.Sorted(slices.Values(r.Names())), Listed: r.Listed().Names()}
	for _, a := range r {
		if _, owns := a.(SessionDirOwner); owns {
			names.WithSessionDirs = append(names.WithSessionDirs, a.Name())
		}
	}
	return names
}

// Adapters returns the adapter of each agent.
func (r Registry) Adapters() (all []*adapter.Adapter) {
	for _, a := range r {
		all = append(all, a.Adapter())
	}
	return all
}
