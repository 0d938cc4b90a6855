package preflight

import (
	"cmp"
	"context"
	"strings"

	"ompkit/internal/agent/omp"
	"ompkit/internal/exit"
	"ompkit/internal/files"
)

// Stop is a launch that needs an answer from the user. As an error, it names the flags that give one.
type Stop struct {
	Reason StopReason
	Model  string
	cause  *exit.Error
}

// StopReason is what a Stop asks.
type StopReason int

// The reasons.
const (
	NoDirectory StopReason = iota
	Unserved               // the vault cannot serve the model
	Unverified             // whether it can is not known
)

func (s *Stop) Error() string { return s.cause.Message }
func (s *Stop) Unwrap() error { return s.cause }

// Prepare plans a request anew, as things are now, and checks it. Its error is a *Stop if the user can get past it.
func (p *Preflight) Prepare(ctx context.Context, r Request) (Launch, error) {
	if r.Resume != nil {
		confirmed, err := p.Confirm(r.Resume.Session)
		if err != nil {
			return Launch{}, err
		}
		r.Resume = &confirmed
	}
	planned, err := p.Plan(r)
	switch {
	case err != nil && r.NeedsDirectory() && exit.From(err).Status == exit.Failure:
		return Launch{}, &Stop{Reason: NoDirectory, cause: exit.From(err)}
	case err != nil:
		return Launch{}, err
	}
	if err := p.Check(planned.Command); err != nil {
		return Launch{}, err
	}
	// A key on the command line serves models that no listing knows of.
	if r.Provider() != omp.Name || r.Unchecked || omp.Parse(r.Args).Has("--api-key") {
		return planned, nil
	}
	return planned, p.checkModel(ctx, r, planned)
}

// checkModel stops a launch in which OMP would use another model than the one that is meant, which it does without a word.
func (p *Preflight) checkModel(ctx context.Context, r Request, planned Launch) error {
	unverified := func(model string, cause string) error {
		return &Stop{Reason: Unverified, Model: model, cause: exit.Errorf(exit.Failure,
			"cannot check that the vault %q serves %s: %s", r.Vault(), cmp.Or(model, "the session's model"), cause).
			Hint("--no-model-check goes ahead, and OMP may then use another model; --vault NAME takes another vault")}
	}
	model := planned.Choice.Model
	if role, _ := omp.SplitLevel(model); strings.HasPrefix(role, "@") {
		model = cmp.Or(planned.Roles[role[1:]], model)
	}
	if model == "" && r.Resume != nil {
		var err error
		if model, err = p.RestoredModel(r.Resume.Path); err != nil {
			return unverified("", files.Cause(err))
		}
	} else if omp.Find(p.lastListed(r), model) != nil {
		// Given by name, it fails openly if the project takes its login away. So the screen's list will do.
		return nil
	}
	if !omp.Exact(model) {
		return nil
	}

	// In the launch directory, since a project's settings and extensions have their say.
	models, err := p.askModels(ctx, planned.Command)
	switch {
	case err != nil:
		return unverified(model, err.Error())
	case omp.Find(models, model) == nil:
		return &Stop{Reason: Unserved, Model: model, cause: exit.Errorf(exit.Failure,
			"the vault %q cannot serve %s, and OMP would switch to another model", r.Vault(), model).
			Hint("choose another vault with --vault NAME, or another model with --model NAME")}
	}
	return nil
}
