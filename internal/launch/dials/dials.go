// Package dials is the setup that the launcher's generator builds, and its memory between runs.
package dials

import (
	"maps"
	"path/filepath"

	"ompkit/internal/agent"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/state"
)

const version = 1

// Dials are the user's settings. The zero value of each leaves it to the agent.
type Dials struct {
	Agent   string            `json:"agent,omitempty"`
	Preset  string            `json:"preset,omitempty"`
	Vault   string            `json:"vault,omitempty"`
	Advisor *bool             `json:"advisor,omitzero"`
	Models  map[string]choice `json:"models,omitempty"` // Models has each agent's choice for new sessions.
	// Accounts has for each agent the directory of the root that its new sessions go into.
	Accounts map[string]string `json:"accounts,omitempty"`
	Folded   bool              `json:"routing_folded,omitzero"`
}

type choice struct {
	Model    string `json:"model,omitempty"`
	Thinking string `json:"thinking,omitempty"`
}

type stored struct {
	Version int `json:"version"`
	Dials
}

// Choice returns what an agent's new sessions run with.
func (d Dials) Choice(agentName string) agent.Choice { return agent.Choice(d.Models[agentName]) }

// AdvisorState returns "on" or "off", or "" if that is left to OMP.
func AdvisorState(advisor *bool) string {
	switch {
	case advisor == nil:
		return ""
	case *advisor:
		return "on"
	}
	return "off"
}

// WithChoice returns the dials with another choice for an agent. It copies the map, which other dials may share.
func (d Dials) WithChoice(agentName string, c agent.Choice) Dials {
	models := map[string]choice{}
	maps.Copy(models, d.Models)
	models[agentName] = choice(c)
	d.Models = models
	return d
}

// WithAccount returns the dials with another root for an agent, or with none for "".
func (d Dials) WithAccount(agentName, root string) Dials {
	accounts := map[string]string{}
	maps.Copy(accounts, d.Accounts)
	accounts[agentName] = root
	if root == "" {
		delete(accounts, agentName)
	}
	d.Accounts = accounts
	return d
}

func path(env environ.Env) string { return filepath.Join(env.StateDir(), "dials.json") }

// Load returns the dials as they were left. A file that cannot be used is an error,
// since the defaults in its place could be another vault or model than the user had chosen.
func Load(env environ.Env) (Dials, error) {
	s, err := state.Read[stored](path(env), version)
	if err != nil && (!files.Missing(err) || files.BrokenLink(path(env)) == path(env)) {
		return Dials{}, exit.Errorf(exit.Usage, "%s cannot be used: %s", path(env), files.Cause(err)).
			Hint("it is left as it is; mend it, or remove it to reset the dials")
	}
	return s.Dials, nil
}

// Remember applies some changes to the stored dials. Another launcher may have changed
// others of them, and this one may have some from flags that are only for this run.
func Remember(env environ.Env, changes []func(Dials) Dials) error {
	if len(changes) == 0 {
		return nil
	}
	d, err := Load(env)
	if err != nil {
		return err
	}
	for _, change := range changes {
		d = change(d)
	}
	return state.Write(path(env), stored{Version: version, Dials: d})
}
