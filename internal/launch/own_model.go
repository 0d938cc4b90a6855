package launch

import (
	"slices"

	"ompkit/internal/agent"
	"ompkit/internal/launch/recipe"
	"ompkit/internal/sys/exit"
)

// ownChoice returns the session's own model and thinking level, if its agent has to be told them.
func (p *Planner) ownChoice(r Request, own ownModel, flagMayChooseModel bool) agent.Choice {
	switch {
	case r.Resume == nil:
		return agent.Choice{}
	case p.forgetsModel(r):
		return agent.Choice{Model: own.name}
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

// MayGoByLastReply reports whether the agent has no router, or the recipe shows that none was at work. The request
// then gets the model of its session's last reply, unless Check finds that the user has had a say since.
func (p *Planner) MayGoByLastReply(r Request) bool {
	if !p.leavesModelToSession(r) {
		return false
	}
	a := p.Agents.Named(r.Agent())
	routers := a.Adapter().Resume.Routers
	recorded := r.Resume.Recipe.Recipe
	if !routers.IsSet() {
		return true
	}
	if recorded == nil {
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
	recorded := r.Resume.Recipe.Recipe
	router := p.Agents.Named(r.Agent()).Adapter().Router()
	isLaunchUnknown := router != "" && (recorded == nil || recorded.ModelInDoubt)
	switch {
	case isLaunchUnknown && kept.ModelsAlternate && kept.ModelCommandAt.IsZero():
		return ownModel{name: router}
	case isLaunchUnknown, recorded != nil && kept.ModelCommandAt.After(recorded.ModelCommandAt):
		return ownModel{name: kept.Choice.Model, isInDoubt: true}
	case p.MayGoByLastReply(r):
		return ownModel{name: kept.Choice.Model}
	}
	return ownModel{}
}

// OwnModel returns the model that the session's replies show, or "" if its agent does not have to be told that.
func (p Plan) OwnModel() string { return p.ownModel.name }

// checkOwnModel stops a resume that could take a router's pick for the user's choice.
func (p *Planner) checkOwnModel(c *Checked) error {
	r := c.source
	own := c.ownModel
	if !own.isInDoubt || r.CannotAsk {
		return nil
	}
	a := p.Agents.Named(r.Agent())
	router := a.Adapter().Router()
	const message = "%s has not recorded whether this session was on %s or on %s, which gave its last reply"
	cause := exit.Errorf(exit.Failure, message, a.Title(), router, own.name)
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

// noteOwnModel gives a launch's recipe the model that the launch gets from its session, so that this is not taken
// for a router's later. A model that is in doubt is left out, or a later launch would take it for the user's choice.
func (p *Planner) noteOwnModel(next *recipe.Recipe, own ownModel, r Request) {
	if r.Resume != nil {
		next.ModelCommandAt = r.Resume.Kept.ModelCommandAt
	}
	if own.name == "" {
		return
	}
	a := p.Agents.Named(r.Agent())
	next.ModelInDoubt = own.isInDoubt
	var flags []recipe.Flag
	if !own.isInDoubt {
		flags = Rules(a).Take(agent.Choice{Model: own.name}.Args(a.Dials()), recipe.Locator(p.Env))
	}
	at := slices.IndexFunc(next.Flags, func(flag recipe.Flag) bool { return isModelFlag(a, flag.Flag) })
	if at < 0 {
		next.Flags = slices.Concat(next.Flags, flags)
	} else {
		next.Flags = slices.Concat(next.Flags[:at], flags, next.Flags[at+1:])
	}
}
