package launch

import (
	"cmp"
	"context"

	"ompkit/internal/agent"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
)

// checkModel stops a launch in which a Tuner would use another model than the one that is meant.
func (p *Planner) checkModel(ctx context.Context, r Request, plan Plan) error {
	tuner := p.Tuner(r)
	if tuner == nil || r.Unchecked {
		return nil
	}
	wanted, canBeChecked := tuner.WantedModel(plan.request.Args, plan.Choice.Model, plan.Roles)
	if !canBeChecked {
		return nil
	}
	stop := &Stop{Model: wanted, Recorded: wanted == "" && r.Resume != nil}
	if stop.Recorded {
		var err error
		if stop.Model, err = p.System.RecordedModel(tuner, r.Resume.Path); err != nil {
			return unverified(stop, r, tuner, files.Cause(err))
		}
	}
	// A loose name never misses, even among no models. The agent itself refuses such a name if it cannot find it.
	if !tuner.Misses(nil, stop.Model, stop.Recorded) {
		return nil
	}

	var outside string
	if r.DryRun { // A dry run must run none of the project's code.
		outside = p.Env.Home
	}
	models, err := ask(ctx, p, tuner.Ask(agent.AskModels, plan.Command, outside), tuner.ParseModels)
	if err != nil {
		return unverified(stop, r, tuner, failedToAsk(tuner, agent.AskModels, err).Error())
	}
	if tuner.Misses(models, stop.Model, stop.Recorded) {
		return unserved(stop, r, tuner)
	}
	return nil
}

// unverified completes a stop for a model of which it is not known whether the vault serves it.
func unverified(stop *Stop, r Request, tuner agent.Tuner, why string) *Stop {
	model := cmp.Or(stop.Model, "the session's model")
	stop.Reason = Unverified
	stop.cause = exit.Errorf(exit.Failure, "cannot check that the vault %q serves %s: %s", r.Vault(), model, why).
		Hint("--no-model-check goes ahead, and %s may then use another model; --vault NAME takes another vault",
			tuner.Title())
	return stop
}

// unserved completes a stop for a model that the vault does not serve.
func unserved(stop *Stop, r Request, tuner agent.Tuner) *Stop {
	const message = "the vault %q cannot serve %s, and %s would switch to another model"
	stop.Reason = Unserved
	stop.cause = exit.Errorf(exit.Failure, message, r.Vault(), stop.Model, tuner.Title()).
		Hint("choose another vault with --vault NAME, or another model with --model NAME")
	if r.DryRun {
		stop.cause = stop.cause.Hint(
			"a dry run asks outside the project, and misses a model that only that adds; --no-model-check skips it")
	}
	return stop
}
