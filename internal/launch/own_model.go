package launch

import (
	"ompkit/internal/agent"
	"ompkit/internal/launch/recipe"
)

// ownChoice returns the session's own model and thinking level, if its agent has to be told them.
func (p *Planner) ownChoice(r Request, a agent.Agent, flagMayChooseModel bool) agent.Choice {
	switch {
	case r.Resume == nil:
		return agent.Choice{}
	case needsOwnModel(r, a):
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

// needsOwnModel reports whether a request's agent has to be told the model of the session's last reply.
// It is not told where the recipe shows that a router may have picked that model, for that one turn.
func needsOwnModel(r Request, a agent.Agent) bool {
	spec := a.Adapter().Resume
	if r.Resume == nil || spec.Model == nil || r.Resume.Kept.Choice.Model == "" {
		return false
	}
	recorded := r.Resume.Recipe.Recipe
	if !spec.Routers.IsSet() || recorded == nil {
		return true
	}
	launchedWith := recordedModel(recorded, a)
	return launchedWith != "" && !spec.Routers.Matches(launchedWith)
}

// recordedModel returns the model among a recipe's flags, or "" if the launch left that to the agent.
func recordedModel(recorded *recipe.Recipe, a agent.Agent) string {
	var words []string
	for _, flag := range recorded.Flags {
		words = append(words, flag.Words()...)
	}
	return a.Forwarded(words).Model
}

// ownModelFlags returns what a session's first recipe has to say of its model, lest that be taken for a router's later.
func (p *Planner) ownModelFlags(r Request, a agent.Agent) []recipe.Flag {
	isChosen := r.Chosen().Model != "" || p.Forwarded(r).Model != ""
	if !needsOwnModel(r, a) || isChosen || r.Resume.Recipe.Recipe != nil {
		return nil
	}
	return Rules(a).Take(r.Resume.Kept.Choice.Args(a.Dials()), recipe.Locator(p.Env))
}
