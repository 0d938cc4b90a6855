// Package preflight turns what the user has chosen into a command, and checks
// that it will run with the model and the account that were shown.
package preflight

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"

	"ompkit/internal/agent"
	"ompkit/internal/agent/omp"
	"ompkit/internal/config"
	"ompkit/internal/engine"
	"ompkit/internal/launch"
	"ompkit/internal/launch/consent"
	"ompkit/internal/launch/dials"
	"ompkit/internal/machine/local"
	"ompkit/internal/resolve"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
)

// Request is one launch, as the user has set it up.
type Request struct {
	Resume *launch.Target // nil for a new session
	Dials  dials.Dials
	// Choice is for a resume, which the dials' own models never reach.
	Choice agent.Choice

	In   string
	Args []string
	Fork bool // It goes on in a copy, in the current directory.
	// Plain leaves out the preset and the vault, even those that the config puts in the place of the built-in ones.
	Plain  bool
	DryRun bool
	Allowed
}

// Allowed are the stops that the user has chosen to go past.
type Allowed struct {
	Unchecked     bool // The model is not to be checked.
	Running       bool // The session may be running.
	Continued     bool // The session may have a successor.
	NewProfile    bool // OMP may create the profile.
	SharedHome    bool // The home may be another agent's.
	ProjectBroker bool // The project may choose OMP's broker.
}

// Agent returns the agent that the request is for.
func (r Request) Agent() string {
	if r.Resume != nil {
		return r.Resume.Agent
	}
	return cmp.Or(r.Dials.Agent, omp.Name)
}

// Vault returns the name of the selected vault.
func (r Request) Vault() string { return cmp.Or(r.Dials.Vault, config.BuiltinVault) }

// Preset returns the name of the selected preset.
func (r Request) Preset() string { return cmp.Or(r.Dials.Preset, config.NoPreset) }

// NeedsDirectory reports whether the user has yet to say where to run.
func (r Request) NeedsDirectory() bool {
	return r.Resume != nil && !r.Fork && r.In == "" && launch.NeedsDirectory(r.Resume.Row)
}

// Machine is all that a preflight does besides planning. The demo has one that does nothing.
type Machine struct {
	Confirm       func(*session.Session) (launch.Target, error)
	RestoredModel func(path string) (string, error)
	Find          func(program string) (string, error)
	Check         func(child.Command) error
	Ask           func(context.Context, child.Command) ([]byte, error)
}

// Preflight plans the launches of one run of code. It is safe for concurrent use.
type Preflight struct {
	Kit *local.Machine
	Machine
	Flags []string // code's own, for a suggested command

	overlayPath, newID string // made once, so that each plan is the same
}

// New returns a preflight on this machine.
func New(kit *local.Machine) *Preflight {
	return On(kit, Machine{Confirm: kit.Confirm, RestoredModel: omp.RestoredModel, Find: child.Find, Check: child.Check, Ask: child.Ask})
}

// On returns a preflight on any machine.
func On(kit *local.Machine, machine Machine) *Preflight {
	return &Preflight{Kit: kit, Machine: machine, overlayPath: child.NewOverlayPath(kit.Env), newID: uuid.NewString()}
}

// Launch is a command, and what there is to say about it.
type Launch struct {
	child.Command
	Joins     bool // it only leads to what is running already
	Agent     string
	SessionID string // if it is known ahead
	Root      *roots.Root
	Account   roots.Account
	Roles     map[string]string // that the overlay sets

	// Takes is the session that must be claimed before the command runs, or nil.
	Takes *session.Session
	Force bool  // It is taken although it may be running.
	Taken error // This is the error if another launch takes it first.

	// These two are remembered once the launch goes ahead.
	Consents []consent.Consent
	Turned   []func(dials.Dials) dials.Dials
}

// NewProfile reports whether OMP would have to create the account.
func (l Launch) NewProfile() bool {
	named := l.Account.Profile != "" && l.Account.Profile != roots.DefaultProfile
	return named && !files.Exists(l.Account.Dir) && (l.Root.Home == "" || !files.Exists(l.Root.Home))
}

// Owner names the account, and what has chosen it if that was the caller's environment.
func (l Launch) Owner() string {
	owner := "profile " + cmp.Or(l.Root.Profile, l.Account.Profile, roots.DefaultProfile)
	switch {
	case l.NewProfile():
		owner = "new profile " + l.Account.Profile
	case strings.HasPrefix(l.Root.Origin, "$") && l.Root.Profile == roots.DefaultProfile && l.Root.Why != "":
		return l.Root.Why // The home has no name of its own.
	}
	return strings.TrimSuffix(owner+", "+l.Root.Why, ", ")
}

// Plan returns what a request would run. It starts nothing and reads no session.
func (p *Preflight) Plan(r Request) (Launch, error) {
	target, err := p.target(r)
	if err != nil {
		return Launch{}, err
	}
	planned := Launch{Agent: r.Agent(), Root: target.Into}
	if r.Resume != nil {
		planned.Root, planned.Account = target.Root(), target.Account()
		if !r.Fork && !target.By.Forks(r.Args) {
			planned.SessionID = target.ID
			planned.Takes = target.Session
			planned.Force = r.Running
			planned.Taken = launch.AlreadyRunning(target, p.Setup(r))
		}
	} else {
		planned.Account = target.Into.Account
	}

	setup := p.Setup(r)
	if setup.Choice = r.Choice; r.Resume == nil {
		setup.Choice = r.Dials.Choice(r.Agent())
	}
	if e := engine.Named(r.Agent()); r.Resume == nil && e != nil {
		args := target.By.Grammar().Parse(r.Args)
		if err := e.RefuseChoosers(args); err != nil {
			return planned, err
		}
		if id, given := args.Last(e.IDFlag); e.IDFlag != "" && !args.Has("--bg", "--background") {
			planned.SessionID = id
			if !given {
				planned.SessionID = p.newID
				setup.Args = append([]string{e.IDFlag, p.newID}, setup.Args...)
			}
		}
	}
	if r.Agent() == omp.Name && !r.Plain {
		if model, given := omp.Parse(r.Args).Last("--model"); given && model == "" { // it would undo ours
			return planned, exit.Errorf(exit.Usage, "--model needs a name, and this one is empty")
		}
		preset, err := p.Kit.Config.Preset(r.Preset())
		if err != nil {
			return planned, err
		}
		if setup.Vault, err = p.Kit.Config.Vault(r.Vault()); err != nil {
			return planned, err
		}
		if r.Resume == nil {
			setup.Choice.Model = cmp.Or(setup.Choice.Model, preset[omp.DefaultRole])
		}
		// The overlay alone would lose to a session, and fall back without a word, so the choice is in the arguments too.
		overlay := omp.NewOverlay(preset, setup.Choice, r.Dials.Advisor)
		if planned.Roles = overlay.Roles; overlay.Content() != nil {
			setup.Overlay = &child.Overlay{Path: p.overlayPath, Content: overlay.Content()}
		}
	}
	planned.Command, err = launch.Plan(target, setup)
	return planned, err
}

// Setup returns the part of a request that owes nothing to the dials.
func (p *Preflight) Setup(r Request) launch.Setup {
	return launch.Setup{Env: p.Kit.Env, Commands: p.Kit.Config.Commands, In: r.In, Fork: r.Fork, Args: r.Args, Flags: p.Flags}
}

func (p *Preflight) target(r Request) (launch.Target, error) {
	if r.Resume != nil {
		return *r.Resume, nil
	}
	if err := resolve.CheckAgent(p.Kit.Agents, r.Agent()); err != nil {
		return launch.Target{}, err
	}
	target := launch.Target{By: p.Kit.Agents[r.Agent()], Trust: p.Kit.Roots.Trust}
	var err error
	target.Into, err = target.By.Destination(p.Kit.Roots)
	return target, err
}

// Installed reports whether an agent's program can be found.
func (p *Preflight) Installed(name string) bool {
	_, err := p.Find(cmp.Or(p.Kit.Config.Commands[name], p.Kit.Agents[name].Adapter().Command))
	return err == nil
}

// Agents returns the agents that are installed, OMP first, or OMP alone if none is.
func (p *Preflight) Agents() []string {
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(p.Kit.Agents)), func(name string) bool { return name == omp.Name })
	names := slices.DeleteFunc(append([]string{omp.Name}, others...), func(name string) bool { return !p.Installed(name) })
	if len(names) == 0 {
		return []string{omp.Name}
	}
	return names
}

const sandboxProgram = "ompu"

// Sandbox returns a new session of the ompu launcher here. Nothing of the setup goes in with it.
func (p *Preflight) Sandbox() (Launch, error) {
	_, err := p.Find(sandboxProgram)
	return Launch{Agent: sandboxProgram, Command: child.Command{Argv: []string{sandboxProgram, "--cwd", p.Kit.Env.Dir}, Dir: p.Kit.Env.Dir}}, err
}
