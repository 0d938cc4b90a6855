package launch

import (
	"slices"

	"ompkit/internal/agent"
	"ompkit/internal/launch/recipe"
	"ompkit/internal/sys/exit"
)

// ownChoice returns the session's own model and thinking level, if its agent has to be told them.
func (p *Planner) ownChoice(r Request, a agent.Agent, flagMayChooseModel bool) agent.Choice {
	switch {
	case r.Resume == nil:
		return agent.Choice{}
	case p.forgetsModel(r):
		return agent.Choice{Model: p.ownModelOf(r).name}
	case flagMayChooseModel || p.Forks(r):
		return r.Resume.Kept.Choice
	}
	return agent.Choice{}
}

// forgetsModel reports whether a request's agent would resume a session with another model than its own.
func (p *Planner) forgetsModel(r Request) bool {
	return r.Resume != nil && p.Agents.Named(r.Agent()).Adapter().Resume.Model != nil
}

// leavesModelToSession reports whether such an agent is asked to resume with no word on the model.
func (p *Planner) leavesModelToSession(r Request) bool {
	if !p.forgetsModel(r) || r.Chosen().Model != "" || p.Forwarded(r).Model != "" {
		return false
	}
	a := p.Agents.Named(r.Agent())
	isDropped := slices.ContainsFunc(r.Without, func(name string) bool { return isModelFlag(a, name) })
	return !isDropped || a.Adapter().Router() == ""
}

// GoesByLastReply reports whether a request gets the model of its session's last reply, as far as can be told before
// Check. It does if the agent has no router, or if the recipe shows that none was at work.
func (p *Planner) GoesByLastReply(r Request) bool {
	if !p.leavesModelToSession(r) {
		return false
	}
	a := p.Agents.Named(r.Agent())
	routers := a.Adapter().Resume.Routers
	recorded := r.Resume.Recipe.Recipe
	if !routers.IsSet() {
		return true
	}
	if recorded == nil || recorded.ModelInDoubt {
		return false
	}
	launchedWith := recordedModel(recorded, a)
	return launchedWith != "" && !routers.Matches(launchedWith)
}

// ownModel is what an agent that forgets a session's model is told.
type ownModel struct {
	// name is "" if the model is left to the request, the recipe or the agent.
	name string
	// isInDoubt says that the name is that of the last reply, which a router may have picked for that turn alone.
	isInDoubt bool
}

func (p *Planner) ownModelOf(r Request) ownModel {
	if !p.leavesModelToSession(r) || r.Resume.Kept.Choice.Model == "" {
		return ownModel{}
	}
	kept := r.Resume.Kept
	found := r.Resume.Recipe
	router := p.Agents.Named(r.Agent()).Adapter().Router()
	isLaunchUnknown := router != "" && (found.Recipe == nil || found.ModelInDoubt)
	switch {
	case kept.ModelCommandAt.After(found.Stored):
		return ownModel{name: kept.Choice.Model, isInDoubt: true}
	case isLaunchUnknown && kept.ModelsAlternate && kept.ModelCommandAt.IsZero():
		return ownModel{name: router}
	case isLaunchUnknown:
		return ownModel{name: kept.Choice.Model, isInDoubt: true}
	case p.GoesByLastReply(r) && !kept.ModelsAlternate:
		return ownModel{name: kept.Choice.Model}
	}
	return ownModel{}
}

// checkOwnModel stops a resume that could take a router's pick for the user's choice.
func (p *Planner) checkOwnModel(c *Checked) error {
	r := c.source
	own := p.ownModelOf(r)
	if !own.isInDoubt || r.LastModel {
		return nil
	}
	a := p.Agents.Named(r.Agent())
	router := a.Adapter().Router()
	const message = "%s has not recorded whether this session was on %s or on %s, which gave its last reply"
	cause := exit.Errorf(exit.Failure, message, a.Title(), router, own.name).
		Hint("say which with %s, which is remembered", a.Dials().Model.Flags[0])
	return &Stop{Reason: ModelInDoubt, Model: own.name, Router: router, cause: cause}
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

// withOwnModel returns a recipe's flags with the model that the launch gets from its session.
// The recipe so says what is run, and that model is not taken for a router's later.
func (p *Planner) withOwnModel(flags []recipe.Flag, model string, a agent.Agent) []recipe.Flag {
	if model == "" {
		return flags
	}
	own := Rules(a).Take(agent.Choice{Model: model}.Args(a.Dials()), recipe.Locator(p.Env))
	at := slices.IndexFunc(flags, func(flag recipe.Flag) bool { return isModelFlag(a, flag.Flag) })
	if at < 0 {
		return slices.Concat(flags, own)
	}
	return slices.Concat(flags[:at], own, flags[at+1:])
}
