package launch

import (
	"slices"

	"ompkit/internal/agent"
	"ompkit/internal/launch/recipe"
	"ompkit/internal/session"
	"ompkit/internal/sys/exit"
)

// Rules returns which of an agent's flags belong in a recipe.
func Rules(a agent.Agent) recipe.Rules {
	return recipe.Rules{Settings: a.Adapter().Recipe.Settings, Grammar: a.Grammar()}
}

// followRecipe puts the recorded flags ahead of the user's own, and begins the recipe that the launch will leave.
func (p *Planner) followRecipe(plan *Plan, r Request, a agent.Agent) error {
	if err := checkRecipe(r); err != nil {
		return err
	}
	rules := Rules(a)
	locate := recipe.Locator(p.Env, p.Env.Dir, plan.request.Dir)
	// A dial's flag, such as one for the effort, may be among those that the agent forgets.
	given := rules.Take(slices.Concat(r.Chosen().Args(a.Dials()), a.AsGiven(plan.request.Args)), locate)
	// A fork, another account, and a first run on a terminal each start from the agent's defaults.
	forgets := r.Resume == nil || p.Forks(r) || r.Resume.Headless == session.Yes

	recorded, without := p.startingFlags(r, rules)
	terms := recipe.Terms{Given: given, Without: without, AgentForgets: forgets}
	own := p.ownModelOf(r)
	if own.name != "" {
		terms.Outdated = a.Dials().Model.Flags
	}
	replay := rules.Replay(recorded, terms)
	if err := checkReplay(r, replay); err != nil {
		return err
	}
	if replay.Stuck != nil {
		return exit.Errorf(exit.Usage, "%s cannot be taken back in a run that is given a prompt", replay.Stuck[0]).
			Hint("leave the prompt out, and type it in the session")
	}
	plan.MayLoseModel = replay.MayChooseModel || p.leavesModelToSession(r)
	plan.ownModel = own
	plan.own = p.ownChoice(r, own, replay.MayChooseModel)
	if !r.Task.Headless {
		replay.Args = append(replay.Args, rules.Needs(replay.Flags, plan.request.Args, forgets))
	}
	plan.request.Args = a.Grammar().Join(slices.Concat(replay.Args, r.Args))
	if r.AsCurrent && r.Resume != nil && !p.Forks(r) {
		return nil
	}
	for i := range replay.Flags {
		flag := &replay.Flags[i]
		flag.Allowed = flag.Allowed || r.RememberBypass && rules.IsBypass(*flag)
	}
	plan.Recipe = &recipe.Recipe{Flags: replay.Flags}
	p.noteOwnModel(plan.Recipe, own, r)
	plan.request.NeedsProof = replay.Flags != nil
	return nil
}

// startingFlags returns the flags that a request takes from its origin, and the names of those to drop.
func (p *Planner) startingFlags(r Request, rules recipe.Rules) (flags []recipe.Flag, without []string) {
	from := r.origin()
	if from == nil || from.Agent != r.Agent() {
		return nil, nil
	}
	if from.Recipe.Recipe != nil {
		flags = from.Recipe.Flags
	}
	switch {
	case r.Handoff != nil && r.AsCurrent:
		return nil, nil
	case r.AsCurrent: // The current setup has no bypass, so one that the agent keeps has to be undone.
		return rules.Sticking(flags)
	case r.Handoff != nil:
		flags = recipe.WithoutConsent(flags)
	case !p.Forks(r):
		return flags, r.Without
	}
	own := rules.Take(from.Kept.Restrictions, recipe.Locator(p.Env))
	return rules.Tightened(flags, own), r.Without
}

// NeedsOnlyArguments reports whether a plan is all in its arguments and variables, and can so do without a supervisor.
func (p Plan) NeedsOnlyArguments() bool { return p.Overlay == nil && p.Secrets == nil }
