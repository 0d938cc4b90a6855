// Package launch turns what the user wants into exactly one command, and checks it. Every route goes the same way:
//
//	Order     what a command line says                       order.go
//	Request   that with the remembered dials; the launcher   request.go
//	          edits one, and holds nothing else of a launch
//	Plan      the command, which nothing changes afterwards  plan.go, model_precedence.go, setup.go, recipes.go
//	Checked   a plan that may run, or else a Stop            check.go, check_model.go, check_recipe.go
//
// Package supervise then claims the session and runs it, in one of the places that package host knows.
package launch

import (
	"context"

	"github.com/google/uuid"

	"ompkit/internal/agent"
	"ompkit/internal/config"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/environ"
)

// System is all that planning and checking ask of the machine. The demo has one that runs nothing.
type System interface {
	// Confirm returns a session as it is now, or an error if it is no longer what the user chose.
	Confirm(chosen *session.Session) (Target, error)
	// RecordedModel asks a tuner for the model in a session's file.
	RecordedModel(tuner agent.Tuner, path string) (string, error)
	// Find returns the path of a program.
	Find(program string) (string, error)
	// Check returns the error that would keep a command from starting.
	Check(command child.Command) error
	// Ask runs a command away from the terminal, and returns its output.
	Ask(ctx context.Context, command child.Command) ([]byte, error)
}

// Planner plans and checks the launches of one run of a program. It is safe for concurrent use.
type Planner struct {
	Env    environ.Env
	Config *config.Config
	Agents agent.Registry
	Roots  *roots.Set
	System System

	// overlayPath and newID are made once, so that each plan for a request is the same.
	overlayPath, newID string
}

// NewPlanner returns a planner for the roots of some agents.
func NewPlanner(cfg *config.Config, agents agent.Registry, set *roots.Set, system System) *Planner {
	p := &Planner{Env: set.Env, Config: cfg, Agents: agents, Roots: set, System: system}
	p.Renew()
	return p
}

// Renew makes the planner ready for one more launch. It must not be called during any other use.
func (p *Planner) Renew() {
	p.overlayPath = child.NewOverlayPath(p.Env)
	p.newID = uuid.NewString()
}

// Program returns the program of an agent: the config's, or else the first of its own that is installed.
func (p *Planner) Program(a agent.Agent) string {
	if configured := p.Config.Commands[a.Name()]; configured != "" {
		return configured
	}
	names := a.Programs()
	if len(names) > 1 {
		for _, name := range names {
			if _, err := p.System.Find(name); err == nil {
				return name
			}
		}
	}
	return names[0]
}

// IsInstalled reports whether an agent's program can be found.
func (p *Planner) IsInstalled(a agent.Agent) bool {
	_, err := p.System.Find(p.Program(a))
	return err == nil
}

// Installed returns the names of the agents that are installed, in the order in which one is taken by default.
func (p *Planner) Installed() (names []string) {
	for _, a := range p.Agents {
		if p.IsInstalled(a) {
			names = append(names, a.Name())
		}
	}
	return names
}

// Tuner returns a request's agent if that takes presets and vaults, and otherwise nil.
func (p *Planner) Tuner(r Request) agent.Tuner {
	tuner, _ := p.Agents.Named(r.Agent()).(agent.Tuner)
	return tuner
}
