// Package all is the one registry of agents. It joins each adapter with the Go code for its agent, if there is any.
package all

import (
	"path/filepath"
	"slices"

	"ompkit/internal/agent/pidfile"

	"ompkit/internal/adapter"
	"ompkit/internal/agent"
	"ompkit/internal/agent/claude"
	"ompkit/internal/agent/codex"
	"ompkit/internal/agent/cursor"
	"ompkit/internal/agent/omp"
	"ompkit/internal/agent/pi"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/environ"
)

// Load returns the built-in agents and the user's own.
func Load(env environ.Env) (agent.Registry, error) {
	adapters, err := adapter.Load(ownAdapters(env))
	if err != nil {
		return nil, err
	}
	return From(adapters)
}

// From returns the agents of some adapters that are sorted by name, in the order of their rank.
func From(adapters []*adapter.Adapter) (agent.Registry, error) {
	var registry agent.Registry
	for _, spec := range adapters {
		a, err := join(spec)
		if err != nil {
			return nil, err
		}
		registry = append(registry, a)
	}
	slices.SortStableFunc(registry, func(a, b agent.Agent) int { return rank(a) - rank(b) })
	return registry, nil
}

// join returns the agent for an adapter, with the Go code that there is for its name.
func join(spec *adapter.Adapter) (agent.Agent, error) {
	plain := agent.Plain{Spec: spec}
	switch {
	case hasOwnCode(spec.Name) && spec.Running != nil:
		return nil, spec.Errorf("running", "has no effect for "+spec.Name+", whose own code tells what is running")
	case hasOwnCode(spec.Name) && spec.Database != nil:
		return nil, spec.Errorf("database", "cannot work for "+spec.Name+", whose own code reads files")
	}
	switch spec.Name {
	case omp.Name:
		return omp.New(plain)
	case claude.Name:
		return claude.Agent{Plain: plain}, nil
	case codex.Name:
		return codex.Agent{Plain: plain}, nil
	case pi.Name:
		return pi.Agent{Plain: plain}, nil
	case cursor.Name:
		if !spec.HasSessions() { // A user's own adapter of that name describes its agent whole.
			return cursor.Agent{Plain: plain}, nil
		}
	}
	if spec.Running != nil {
		return pidfile.Agent{Plain: plain}, nil
	}
	return plain, nil
}

func rank(a agent.Agent) int {
	switch {
	case a.Name() == omp.Name:
		return 0
	case yields(a):
		return 3
	case a.Adapter().HasSessions():
		return 1
	}
	return 2
}

// yields is true of the built-in agents that have no code of their own. They give way to the others, so
// that adding one changes neither the agent that starts by default, nor how a command line is read.
func yields(a agent.Agent) bool {
	return a.Adapter().Builtin && a.Adapter().HasSessions() && !hasOwnCode(a.Name())
}

func hasOwnCode(name string) bool {
	return slices.Contains([]string{omp.Name, claude.Name, codex.Name, pi.Name}, name)
}

// Grammars returns how each agent reads its command line. Our own command line cannot be read without
// that, so it never fails: if a user's adapter cannot be loaded, it goes by the built-in ones. Load reports the fault.
func Grammars() arguments.Grammars {
	var registry agent.Registry
	if env, err := environ.Current(); err == nil {
		registry, _ = Load(env)
	}
	if registry == nil {
		builtin, _ := adapter.Builtin()
		registry, _ = From(builtin)
	}
	grammars := arguments.Grammars{ByName: map[string]arguments.Grammar{}}
	var leading, yielding []arguments.Grammar
	for _, a := range registry {
		grammars.ByName[a.Name()] = a.Grammar()
		if yields(a) {
			yielding = append(yielding, a.Grammar())
		} else {
			leading = append(leading, a.Grammar())
		}
	}
	grammars.Any = arguments.Union(yielding...).Overriding(arguments.Union(leading...))
	return grammars
}

func ownAdapters(env environ.Env) string { return filepath.Join(env.ConfigDir(), "adapters") }
