// Package local wires the other packages together in the one order that
// data flows: adapters and config, roots, catalog, then rows and launches.
package local

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"ompkit/internal/adapter"
	"ompkit/internal/agent"
	"ompkit/internal/agent/claude"
	"ompkit/internal/agent/codex"
	"ompkit/internal/agent/omp"
	"ompkit/internal/catalog"
	"ompkit/internal/config"
	"ompkit/internal/launch"
	"ompkit/internal/resolve"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/repo"
	"ompkit/internal/ui/render"
)

// Machine is the user's agents, configuration and roots.
type Machine struct {
	Env    environ.Env
	Config *config.Config
	Agents map[string]agent.Agent
	Roots  *roots.Set

	resolver *resolve.Resolver
	places   *repo.Locator
}

// Open reads the adapters and the configuration, and finds the roots. It reads no session.
func Open(env environ.Env, selector roots.Selector) (*Machine, error) {
	adapters, err := adapter.Load(adapterDir(env))
	if err != nil {
		return nil, err
	}
	return Assemble(env, selector, adapters, func(providers []string) (*config.Config, error) { return config.Load(env, providers) })
}

// Assemble is Open for adapters and a configuration from elsewhere.
func Assemble(env environ.Env, selector roots.Selector, adapters []*adapter.Adapter, configure func(providers []string) (*config.Config, error)) (kit *Machine, err error) {
	kit = &Machine{Env: env, Agents: map[string]agent.Agent{}}
	var names []string
	var agents []agent.Agent
	for _, spec := range adapters {
		kit.Agents[spec.Name] = NewAgent(spec)
		names, agents = append(names, spec.Name), append(agents, kit.Agents[spec.Name])
	}
	if kit.Config, err = configure(names); err != nil {
		return nil, err
	}
	if selector.Agent != "" {
		if err := resolve.CheckAgent(kit.Agents, strings.ToLower(selector.Agent)); err != nil {
			return nil, err
		}
	}
	kit.Roots = roots.Resolve(env, kit.Config, agents, selector)
	kit.places = &repo.Locator{Lstat: os.Lstat, ReadText: kit.Roots.Trust.ReadText}
	return kit, nil
}

// NewAgent joins an adapter with the Go code for that agent, if there is any.
func NewAgent(spec *adapter.Adapter) agent.Agent {
	plain := agent.Plain{Spec: spec}
	switch spec.Name {
	case omp.Name:
		return omp.Agent{Plain: plain}
	case "claude":
		return claude.Agent{Plain: plain}
	case "codex":
		return codex.Agent{Plain: plain}
	}
	return plain
}

// Grammar returns how to read a command line before it is known which agent it is for.
// An adapter of the user's that cannot be loaded is left out, and Open says what is wrong with it.
func Grammar() arguments.Grammar {
	adapters, _ := adapter.Builtin()
	if env, err := environ.Current(); err == nil {
		own, _ := adapter.LoadOwn(adapterDir(env))
		adapters = append(adapters, own...)
	}
	var grammars []arguments.Grammar
	for _, spec := range adapters {
		grammars = append(grammars, NewAgent(spec).Grammar())
	}
	return arguments.Union(grammars...)
}

func adapterDir(env environ.Env) string { return filepath.Join(env.ConfigDir(), "adapters") }

// Catalog returns the sessions, reading them on the first call.
func (k *Machine) Catalog() *catalog.Catalog { return k.Resolver().Catalog }

// Resolver returns the resolver for Catalog. Its errors suggest code --resume.
func (k *Machine) Resolver() *resolve.Resolver {
	if k.resolver == nil {
		k.resolver = &resolve.Resolver{
			Env: k.Env, Agents: k.Agents, Catalog: catalog.Load(k.Roots, k.Agents, k.Env.CacheDir()),
			Suggest: func(_ *session.Session, naming []string) string { return launch.Setup{}.Suggest(naming) },
		}
	}
	return k.resolver
}

// Rank returns the rows of sessions as seen from a directory, and that directory's place.
func (k *Machine) Rank(sessions []*session.Session, dir string) ([]session.Row, *repo.Place) {
	return session.Rank(sessions, dir, k.places)
}

// Place returns the checkout around a directory.
func (k *Machine) Place(dir string) *repo.Place { return k.places.Locate([]string{dir})[dir] }

// Row returns one session's row as seen from the working directory.
func (k *Machine) Row(s *session.Session) session.Row {
	rows, _ := k.Rank([]*session.Session{s}, k.Env.Dir)
	return rows[0]
}

// View returns what rows are shown relative to.
func (k *Machine) View() render.View {
	return render.View{Home: files.Canonical(k.Env.Home), Now: time.Now()}
}

// Confirm looks at everything again, from the configuration on, just before a
// launch. It returns the session as it is now, unless it is no longer what the user chose.
func (k *Machine) Confirm(chosen *session.Session) (launch.Target, error) {
	now, err := Open(k.Env, k.Roots.Selector)
	if err != nil {
		return launch.Target{}, err
	}
	s, err := now.Resolver().Resolve(resolve.RowOf(chosen))
	if err != nil || s.Cwd != chosen.Cwd || s.Account().Dir != chosen.Account().Dir {
		return launch.Target{}, exit.Errorf(exit.Failure, "%s was changed, moved or removed after it was listed: %s", chosen.Ref(), chosen.Path).
			Hint("nothing was started; choose it again")
	}
	return now.Target(s), nil
}
