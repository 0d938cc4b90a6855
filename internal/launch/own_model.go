package launch

import (
	"slices"

	"ompkit/internal/agent"
	"ompkit/internal/launch/recipe"
)

// ownChoice returns the session's own model and thinking level, if its agent has to be told them.
func (p *Planner) ownChoice(r Request, a agent.Agent, flagMayChooseModel bool) agent.Choice {
	switch {
	case r.Resume == nil:
		return agent.Choice{}
	case p.needsOwnModel(r):
		return r.Resume.Kept.Choice
	case a.Adapter().Resume.Model == nil && (flagMayChooseModel || p.Forks(r)):
		return r.Resume.Kept.Choice
	}
	return agent.Choice{}
}

// forgetsModel reports whether a request's agent would resume a session with another model than its own.
func (p *Planner) forgetsModel(r Request) bool {
	return r.Resume != nil && p.Agents.Named(r.Agent()).Adapter().Resume.Model != nil
}

// GoesByLastReply reports whether a request is to get the model of its session's last reply, if Check finds one.
// It is not where the user has chosen one, or the recipe shows that a router may have picked that one for one turn.
func (p *Planner) GoesByLastReply(r Request) bool {
	if !p.forgetsModel(r) || r.Chosen().Model != "" || p.Forwarded(r).Model != "" {
		return false
	}
	a := p.Agents.Named(r.Agent())
	routers := a.Adapter().Resume.Routers
	recorded := r.Resume.Recipe.Recipe
	if !routers.IsSet() || recorded == nil {
		return true
	}
	isDropped := slices.ContainsFunc(r.Without, func(name string) bool { return isModelFlag(a, name) })
	launchedWith := recordedModel(recorded, a)
	return !isDropped && launchedWith != "" && !routers.Matches(launchedWith)
}

// needsOwnModel reports whether a request's agent has to be told the model of the session's last reply.
func (p *Planner) needsOwnModel(r Request) bool {
	return p.GoesByLastReply(r) && r.Resume.Kept.Choice.Model != ""
}

func isModelFlag(a agent.Agent, name string) bool {
	return slices.Contains(a.Dials().Model.Flags, name)
}

// recordedModel returns the model among a recipe's flags, or "" if the launch left that to the agent.
func recordedModel(recorded *recipe.Recipe, a agent.Agent) string {
	var words []string
	for _, flag := range recorded.Flags {
		words = append(words, flag.Words()...)
	}
	return a.Forwarded(words).Model
}

// withOwnModel returns a recipe's flags with the model that the launch gets from the session's last reply.
// The recipe so says what is run, and that model is not taken for a router's later.
func (p *Planner) withOwnModel(flags []recipe.Flag, r Request, a agent.Agent) []recipe.Flag {
	if !p.needsOwnModel(r) {
		return flags
	}
	own := Rules(a).Take(r.Resume.Kept.Choice.Args(a.Dials()), recipe.Locator(p.Env))
	at := slices.IndexFunc(flags, func(flag recipe.Flag) bool { return isModelFlag(a, flag.Flag) })
	if at < 0 {
		return slices.Concat(flags, own)
	}
	return slices.Concat(flags[:at], own, flags[at+1:])
}
