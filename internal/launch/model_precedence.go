package launch

import (
	"cmp"
	"strings"
	"unicode"

	"ompkit/internal/agent"
	"ompkit/internal/config"
	"ompkit/internal/launch/recipe"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/exit"
)

// This file alone decides which model and thinking level a launch gets. The first that has one wins:
//
//  1. the user's own arguments for the agent;
//  2. for a resume, what was chosen for that session; for a new one, the dials;
//  3. for a new session, the preset's default role;
//  4. the session's own, or the agent's default. own_model.go says when an agent has to be told the former.

// Chosen returns what the user has chosen for the request's session, which is step 2 above.
func (r Request) Chosen() agent.Choice {
	if r.Resume != nil {
		return r.Choice
	}
	return r.Dials.Choice(r.Agent())
}

// WithChosen returns the request with another choice in the place of the one that Chosen returns.
func (r Request) WithChosen(choice agent.Choice) Request {
	if r.Resume != nil {
		r.Choice = choice
	} else {
		r.Dials = r.Dials.WithChoice(r.Agent(), choice)
	}
	return r
}

// Forwarded returns what the user's own arguments choose, which is step 1 above.
func (p *Planner) Forwarded(r Request) agent.Choice {
	a := p.Agents.Named(r.Agent())
	return a.Forwarded(a.Grammar().Join(r.Args))
}

// PresetModel returns the default model of the request's preset, or "". Plan reports a fault in the preset.
func (p *Planner) PresetModel(r Request) string {
	if p.Tuner(r) == nil || r.isBare() {
		return ""
	}
	roles, _ := p.presetRoles(r)
	return roles[config.DefaultRole]
}

// WithPreset returns the request with a preset chosen, which is also to choose that preset's model and level.
func (p *Planner) WithPreset(r Request, name string) Request {
	if r.RecordedTuning() == nil {
		r.Dials.Preset = name
	}
	if r.Resume == nil {
		return r.WithChosen(agent.Choice{})
	}
	r.Changed.Preset = name
	return r.WithChosen(agent.Choice{Model: p.PresetModel(r)})
}

// WithModel returns a Tuner's request with a model that takes the place even of a forwarded one.
func (p *Planner) WithModel(r Request, model string) Request {
	tuner := p.Tuner(r)
	r.Args = arguments.Line{tuner.WithoutModel(tuner.Grammar().Join(r.Args))}
	choice := r.Chosen()
	choice.Model = model
	return r.WithChosen(choice)
}

// chooseModels settles the model and the thinking level, and for a Tuner the other roles and the vault.
func (p *Planner) chooseModels(plan *Plan, r Request, a agent.Agent) error {
	chosen := r.Chosen()
	if r.Resume == nil {
		chosen.Model = cmp.Or(chosen.Model, p.PresetModel(r))
	}
	if chosen.Model == "" && p.Forwarded(r).Model == "" {
		chosen = agent.Choice{Model: plan.own.Model, Thinking: cmp.Or(chosen.Thinking, plan.own.Thinking)}
	}
	for _, value := range []string{chosen.Model, chosen.Thinking} {
		if strings.HasPrefix(value, "-") || strings.ContainsFunc(value, unicode.IsControl) {
			return exit.Errorf(exit.Usage, "%q cannot be a model or a thinking level", value)
		}
	}

	forwarded := p.Forwarded(r)
	plan.Choice.Model = cmp.Or(forwarded.Model, chosen.Model)
	plan.Choice.Thinking = cmp.Or(forwarded.Thinking, chosen.Thinking)
	if forwarded.Model == "" {
		plan.request.Choice.Model = chosen.Model
	}
	if forwarded.Thinking == "" {
		plan.request.Choice.Thinking = chosen.Thinking
	}

	tuner, isTuner := a.(agent.Tuner)
	if !isTuner || r.isBare() {
		return nil
	}
	preset, err := p.presetRoles(r)
	if err != nil {
		return err
	}
	if plan.request.Vault, err = p.vault(r); err != nil {
		return err
	}
	// An overlay alone would lose to a session's own model, which is why the choice is in the arguments too.
	roles, content := tuner.Overlay(preset, chosen, r.Advisor())
	if plan.Recipe != nil {
		plan.Recipe.Tuning = &recipe.Tuning{
			Vault: r.Vault(), Broker: recipe.BrokerMark(plan.request.Vault),
			Preset: r.Preset(), Roles: preset, Advisor: r.Advisor(),
		}
	}
	plan.Roles = roles
	if content != nil {
		plan.request.Overlay = &child.Overlay{Path: p.overlayPath, Content: content}
	}
	return nil
}
