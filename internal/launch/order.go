package launch

import (
	"cmp"
	"strings"

	"ompkit/internal/agent"
	"ompkit/internal/config"
	"ompkit/internal/launch/dials"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/printable"
)

// Order is a launch as a command line gives it. What is "" is left to the remembered dials, or to the defaults.
type Order struct {
	Agent, Preset, Vault string
	Host, Workflow       string
	Task                 agent.Task
	In                   string
	Args                 arguments.Line
	DryRun               bool
	// As is "recorded" or "current", or "" for the first if there is a recipe and otherwise the second.
	As      string
	Without []string
	Fork    bool
	// Force goes past the stops for a session that is running or has a successor.
	Force   bool
	Allowed Allowed

	// Remembered are the dials as the launcher was left, and DialsFault says why they are not known.
	Remembered dials.Dials
	DialsFault error
}

// Request returns the request for a new session. A flag turns a dial for this run only.
func (p *Planner) Request(o Order) (Request, error) {
	r := Request{
		Dials: p.withoutOutranked(o.Remembered), DialsFault: o.DialsFault, In: o.In, Args: o.Args,
		Task: o.Task, Host: o.Host, DryRun: o.DryRun, Allowed: o.Allowed,
	}
	r.Running = o.Force
	r.Continued = o.Force
	r.Fork = o.Fork
	r.Without = o.Without
	if err := r.TakeAs(o.As); err != nil {
		return Request{}, err
	}
	r.Flags = o.recipeFlags()

	var err error
	if r.Dials.Agent, err = p.chooseAgent(o); err != nil {
		return Request{}, err
	}
	if o.Preset != "" {
		name := config.Spelling(p.Config.PresetNames(), o.Preset)
		if _, err := p.Config.Preset(name); err != nil {
			return Request{}, err
		}
		r = p.WithPreset(r, name)
		r.Changed.Preset = name
		r.Flags = append(r.Flags, "--preset", o.Preset)
	}
	if o.Vault != "" {
		r.Dials.Vault = config.Spelling(p.Config.VaultNames(), o.Vault)
		if _, err := p.Config.Vault(r.Dials.Vault); err != nil {
			return Request{}, err
		}
		r.Changed.Vault = r.Dials.Vault
		r.Flags = append(r.Flags, "--vault", o.Vault)
	}
	if o.DryRun {
		r.Flags = append(r.Flags, "--dry-run")
	}
	return r, nil
}

// TakeAs sets the request up as the value of --as says, which may be "".
func (r *Request) TakeAs(as string) error {
	r.AsCurrent = strings.EqualFold(as, "current")
	r.AsRecorded = strings.EqualFold(as, "recorded")
	if as != "" && !r.AsCurrent && !r.AsRecorded {
		return exit.Errorf(exit.Usage, "--as takes recorded or current, and not %q", as)
	}
	return nil
}

// recipeFlags returns the flags about a recipe that a suggested command has to repeat.
func (o Order) recipeFlags() (flags []string) {
	if o.As != "" {
		flags = append(flags, "--as", o.As)
	}
	for _, name := range o.Without {
		flags = append(flags, "--without", name)
	}
	return flags
}

// Resuming returns an order's request as one for a session that the command line has named too.
func (p *Planner) Resuming(o Order, r Request, target Target) (Request, error) {
	r.Resume = &target
	if p.Tuner(r) == nil && (o.Preset != "" || o.Vault != "") {
		const message = "--preset and --vault are for %s, and %s is a session of %s"
		return Request{}, exit.Errorf(exit.Usage, message, p.agentByFlags(o), target.Ref(), target.Agent)
	}
	if o.Preset != "" { // A preset that is named together with the session is chosen for it.
		r = p.WithPreset(r, r.Dials.Preset)
	}
	return r, nil
}

// chooseAgent returns the agent of a new session: the one that a
// flag names or implies, else the dial's, else the first installed.
func (p *Planner) chooseAgent(o Order) (string, error) {
	named := strings.ToLower(o.Agent)
	implied := p.agentByFlags(o)
	if named == "" {
		return cmp.Or(implied, o.Remembered.Agent, p.firstInstalled()), nil
	}
	if _, err := p.agentNamed(named); err != nil {
		return "", err
	}
	if implied != "" && implied != named {
		const message = "--preset, --vault and --session-dir are for %s, and not for %s"
		return "", exit.Errorf(exit.Usage, message, implied, named)
	}
	return named, nil
}

// agentByFlags returns the only agent that has a use for the flags that were given, or "" if any has.
func (p *Planner) agentByFlags(o Order) string {
	switch {
	case o.Preset != "" || o.Vault != "":
		return agent.First[agent.Tuner](p.Agents).Name()
	case p.Roots.Selector.SessionDir != "":
		return agent.First[agent.SessionDirOwner](p.Agents).Name()
	}
	return ""
}

// firstInstalled returns the name of the first agent that is installed.
// If none is, it returns the first of all, so that a launch can say what is missing.
func (p *Planner) firstInstalled() string {
	for _, a := range p.Agents {
		if p.IsInstalled(a) {
			return a.Name()
		}
	}
	return p.Agents[0].Name()
}

// RememberedIn names the dials that a request has from the last visit to the launcher, each with its value.
func (p *Planner) RememberedIn(o Order, r Request) (kept []string) {
	keep := func(applies bool, name, value string) {
		if applies && value != "" {
			kept = append(kept, name+" "+value)
		}
	}
	isTuned := p.Tuner(r) != nil && r.RecordedTuning() == nil
	isNew := r.Resume == nil
	choice := r.Dials.Choice(r.Agent())
	keep(isNew && !isTuned && o.Agent == "" && r.Agent() == o.Remembered.Agent, "agent", r.Agent())
	keep(isNew, "account", printable.Tilde(r.Dials.Accounts[r.Agent()], files.Canonical(p.Env.Home)))
	keep(isTuned && o.Preset == "", "preset", r.Dials.Preset)
	keep(isNew, "model", choice.Model)
	keep(isNew, "thinking", choice.Thinking)
	keep(isTuned, "advisor", dials.AdvisorState(r.Dials.Advisor))
	keep(isTuned && o.Vault == "", "vault", r.Dials.Vault)
	return kept
}
