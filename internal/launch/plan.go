package launch

import (
	"strings"

	"ompkit/internal/agent"
	"ompkit/internal/launch/host"
	"ompkit/internal/launch/recipe"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/exit"
)

// Plan is the command for a request, and what there is to say about it.
// This one value is what is shown, what is printed and what is run.
type Plan struct {
	child.Command
	// Joins says that the command only leads to what is running already, and so is no launch.
	Joins bool

	Agent string
	// Host is "" for a headless run.
	Host     string
	Workflow string
	// Root is nil for an agent without a store.
	Root    *roots.Root
	Account roots.Account
	// SessionID is "" unless it is known ahead.
	SessionID string
	// Reopens is the existing session that has to be claimed before the command runs, or nil.
	Reopens *session.Session

	// Choice is the model and thinking that the command asks for, and Roles are those that its overlay sets.
	Choice agent.Choice
	Roles  map[string]string
	// Recipe is to be stored for the session, once that is known. It is nil if any that is stored is to stay.
	Recipe *recipe.Recipe
	// Parent is the ID of the session that is forked, and Clue how to learn that of a new one.
	Parent string
	Clue   agent.Clue

	// MayLoseModel says that a recorded flag or the agent could replace the session's model. Only Check prevents that.
	MayLoseModel bool
	ownModel     ownModel
	// own is the session's model and thinking, where the agent has to be told them so as to keep them.
	own agent.Choice
	// request is what the agent has made the command from.
	request agent.Request
}

// Plan returns what a request would run. It starts nothing, changes nothing and reads no session.
func (p *Planner) Plan(r Request) (Plan, error) {
	a, err := p.agentNamed(r.Agent())
	if err != nil {
		return Plan{}, err
	}
	if r.DialsFault != nil && (r.Resume == nil || p.Tuner(r) != nil && r.RecordedTuning() == nil) {
		return Plan{}, r.DialsFault
	}
	plan := Plan{Agent: a.Name(), Host: r.host(), Workflow: r.Workflow}
	plan.request = agent.Request{
		Program: p.Program(a), Env: p.Env, Dir: p.Env.Dir, ReadText: p.Roots.Trust.ReadText,
		Args: a.Grammar().Join(r.Args), Task: r.Task,
	}
	if r.Resume != nil {
		err = p.aimAtSession(&plan, r, a)
	} else {
		err = p.aimAtRoot(&plan, r, a)
	}
	if err != nil {
		return Plan{}, err
	}
	if err := p.followRecipe(&plan, r, a); err != nil {
		return Plan{}, err
	}
	if err := p.chooseModels(&plan, r, a); err != nil {
		return Plan{}, err
	}

	if r.Reopen != nil && r.Reopen.Chat == "" {
		plan.Command = a.InAccount(plan.request, a.Adapter().Launch.Latest)
		return plan, nil
	}
	call, err := a.Command(plan.request)
	if err != nil {
		return Plan{}, err
	}
	plan.Command = call.Command
	plan.Clue = call.Clue
	if r.Handoff != nil {
		plan.Attachment = &r.Handoff.File
	}
	if r.Resume == nil || r.Fork {
		plan.SessionID = call.NewID
	}
	if r.Resume != nil && !r.Bare && p.Tuner(r) != nil && p.Config.Commands[a.Name()] != "" {
		plan.Set[CheckedVariable] = fingerprint(plan.Argv[1:])
	}
	return plan, nil
}

func (p *Planner) agentNamed(name string) (agent.Agent, error) {
	if a := p.Agents.Named(name); a != nil {
		return a, nil
	}
	return nil, exit.Errorf(exit.Usage, "unknown engine %q", name).
		Hint("the engines are: %s", strings.Join(p.Agents.Names(), ", "))
}

func (r Request) host() string {
	if r.Host == "" && !r.Task.Headless {
		return host.Terminal
	}
	return r.Host
}

// aimAtSession settles the session, the account and the directory of a resume or a fork.
func (p *Planner) aimAtSession(plan *Plan, r Request, a agent.Agent) (err error) {
	target := r.Resume
	plan.Root = target.Root()
	plan.Account = target.Account()
	plan.request.Session = target.Session
	plan.request.Lookalikes = target.Lookalikes
	plan.request.Moved = target.LacksDirectory()
	plan.request.Fork = r.Fork
	plan.request.ForkHere = r.ForkHere
	if p.Forks(r) {
		plan.Parent = target.ID
		plan.request.ID = p.newID
	} else {
		plan.SessionID = target.ID
		plan.Reopens = target.Session
	}
	if target.MustBeRestored {
		return archivedError(target, a, plan.request)
	}
	plan.request.Dir, err = p.directory(r)
	return err
}

// Forks reports whether a resume goes on in a copy, and so leaves its session as it is.
func (p *Planner) Forks(r Request) bool {
	return r.Fork || p.Agents.Named(r.Agent()).Forks(r.Args.Words())
}

// aimAtRoot settles the root and the account of a new session, or of an earlier launch that is opened again.
func (p *Planner) aimAtRoot(plan *Plan, r Request, a agent.Agent) (err error) {
	if plan.Root, err = p.destinationOf(r, a); err != nil {
		return err
	}
	plan.request.Into = plan.Root
	plan.Account = plan.request.Account()

	_, hasJobs := a.(agent.Backgrounder)
	plan.request.Background = hasJobs && r.Host == a.Name()
	plan.request.ID = p.newID
	if _, makesChats := a.(agent.ChatMaker); makesChats {
		plan.request.ID = r.chat
	}
	if r.Handoff != nil {
		plan.request.Task.File = r.Handoff.File.Path
		plan.request.Dir, err = p.directory(r)
		return err
	}
	if r.Reopen == nil {
		return nil
	}

	plan.request.ID = r.Reopen.Chat
	if r.Reopen.Chat != "" {
		plan.Reopens = &session.Session{
			Agent: a.Name(),
			ID:    r.Reopen.Chat,
			Roots: []*roots.Root{{Dir: r.Reopen.Root}},
		}
	}
	plan.request.Dir, err = ExistingDir(p.Env, r.Reopen.Dir)
	return err
}

// archivedError refuses an archived session, and says how to restore it.
func archivedError(target *Target, a agent.Agent, request agent.Request) error {
	failure := exit.Errorf(exit.Failure, "%s is archived", target.Ref())
	var steps []string
	for _, step := range a.Restore(request) {
		step.Dir = "" // The steps name their files in full.
		steps = append(steps, step.String())
	}
	if steps == nil {
		return failure.Hint("restore %s with %s first", target.Path, request.Program)
	}
	return failure.Hint("restore it first: %s", strings.Join(steps, " && "))
}

// IsBackgroundJob reports whether the command has a Backgrounder start a job, and then returns.
func (p Plan) IsBackgroundJob() bool { return p.request.Background }
