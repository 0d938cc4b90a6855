// Package local is this computer as one run of a program sees it. It wires the other
// packages together in the order that data flows: agents and config, roots, catalog, then launches.
package local

import (
	"cmp"
	"os"
	"strings"

	"ompkit/internal/agent"
	"ompkit/internal/agent/all"
	"ompkit/internal/catalog"
	"ompkit/internal/config"
	"ompkit/internal/launch"
	"ompkit/internal/resolve"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/session/filter"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/repo"
)

// Machine is the user's agents, configuration and roots. It reads their sessions once, when they are first needed.
type Machine struct {
	Env    environ.Env
	Config *config.Config
	Agents agent.Registry
	Roots  *roots.Set

	filter filter.Filter
	rules  filter.Rules

	resolver *resolve.Resolver
	planner  *launch.Planner
	places   *repo.Locator
}

// Open reads the adapters and the configuration, and finds the roots. It reads no session.
func Open(env environ.Env, selector roots.Selector) (*Machine, error) {
	agents, err := all.Load(env)
	if err != nil {
		return nil, err
	}
	cfg, err := config.Load(env, agents.ForConfig())
	if err != nil {
		return nil, err
	}
	if selector.Agent != "" {
		if err := agents.CheckListed(strings.ToLower(selector.Agent)); err != nil {
			return nil, err
		}
	}
	set := roots.Resolve(env, cfg, agents.Listed(), selector)
	places := &repo.Locator{Lstat: os.Lstat, ReadText: set.Trust.ReadText}
	return &Machine{Env: env, Config: cfg, Agents: agents, Roots: set, places: places}, nil
}

// Reopen returns the machine as it is now, from the configuration on. It has the same selectors,
// and measures their ages anew.
func (m *Machine) Reopen() (*Machine, error) {
	now, err := Open(m.Env, m.Roots.Selector)
	if err != nil {
		return nil, err
	}
	now.Narrow(m.filter)
	return now, nil
}

// RootsNow finds the roots anew, since a profile can be made or the config changed while a screen is open.
// For as long as the config cannot be read, the one that the machine was opened with holds.
func (m *Machine) RootsNow() *roots.Set {
	cfg, err := config.Load(m.Env, m.Agents.ForConfig())
	if err != nil {
		cfg = m.Config
	}
	return roots.Resolve(m.Env, cfg, m.Agents.Listed(), m.Roots.Selector)
}

// Catalog returns the sessions, reading them on the first call.
func (m *Machine) Catalog() *catalog.Catalog { return m.Resolver().Catalog }

// Resolver returns the resolver for Catalog. Its errors suggest code --resume.
func (m *Machine) Resolver() *resolve.Resolver {
	if m.resolver == nil {
		m.resolver = m.newResolver(catalog.Load(m.Roots, m.Agents, m.places))
	}
	return m.resolver
}

func (m *Machine) newResolver(sessions *catalog.Catalog) *resolve.Resolver {
	return &resolve.Resolver{
		Env: m.Env, Agents: m.Agents, Catalog: sessions,
		Objection: m.objection,
		Suggest:   func(_ *session.Session, naming []string) string { return launch.Request{}.Suggest(naming) },
	}
}

// Rank returns the rows of sessions as seen from a directory, and that directory's place.
func (m *Machine) Rank(sessions []*session.Session, dir string) ([]session.Row, *repo.Place) {
	return session.Rank(sessions, dir, m.places)
}

// WithSubagents returns the rows, each followed by those of its sub-agents as seen from a directory.
func (m *Machine) WithSubagents(rows []session.Row, dir string) (all []session.Row) {
	subagents := m.Catalog().Subagents.All()
	dirs := []string{dir}
	for _, row := range rows {
		for _, subagent := range subagents[row.Path] {
			dirs = append(dirs, subagent.Cwd)
		}
	}
	places := m.places.Locate(dirs)
	for _, row := range rows {
		all = append(all, row)
		for _, subagent := range subagents[row.Path] {
			all = append(all, session.NewRow(subagent, places[subagent.Cwd], places[dir]))
		}
	}
	return all
}

// Place returns the checkout around a directory.
func (m *Machine) Place(dir string) *repo.Place { return m.places.Locate([]string{dir})[dir] }

// Remotes returns the marks by which a place's repository is known on other machines. It is safe for concurrent use.
func (m *Machine) Remotes(place *repo.Place) []string { return m.places.Remotes(place) }

// Row returns one session's row as seen from the working directory.
func (m *Machine) Row(s *session.Session) session.Row {
	rows, _ := m.Rank([]*session.Session{s}, m.Env.Dir)
	return rows[0]
}

// Project returns the config that comes with the working tree, unless that is untrusted.
func (m *Machine) Project() (*config.Project, error) {
	if m.Roots.Trust.Refuses(m.Env.Dir) {
		return &config.Project{}, nil
	}
	return config.LoadProject(cmp.Or(m.Place(m.Env.Dir).Worktree, m.Env.Dir))
}
