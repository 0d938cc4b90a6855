package preflight

import (
	"cmp"
	"context"
	"strings"

	"ompkit/internal/agent/omp"
	"ompkit/internal/exit"
	"ompkit/internal/files"
	"ompkit/internal/launch"
	"ompkit/internal/session"
)

// Stop is a launch that needs an answer from the user. As an error, it names the flags that give one.
type Stop struct {
	Reason   StopReason
	Model    string
	WayIn    *launch.Command // to a session that is running, if there is one
	restored bool            // the model is the session's own
	cause    *exit.Error
}

// StopReason is what a Stop asks.
type StopReason int

// The reasons.
const (
	NoDirectory StopReason = iota
	Running                // an agent has the session open
	Unserved               // the vault cannot serve the model
	Unverified             // whether it can is not known
)

func (s *Stop) Error() string { return s.cause.Message }
func (s *Stop) Unwrap() error { return s.cause }

// ServedBy reports whether the model is among those of a vault.
func (s *Stop) ServedBy(models []omp.Model) bool {
	if s.restored {
		return omp.Restores(models, s.Model)
	}
	return omp.Find(models, s.Model) != nil
}

// Prepare plans a request anew, as things are now, and checks it. Its error is a *Stop if the user can get past it.
func (p *Preflight) Prepare(ctx context.Context, r Request) (Launch, error) {
	if r.Resume != nil {
		confirmed, err := p.Confirm(r.Resume.Session)
		if err != nil {
			return Launch{}, err
		}
		if r.Resume = &confirmed; confirmed.Running == session.Running && !r.Force {
			return Launch{}, &Stop{Reason: Running, WayIn: confirmed.WayIn, cause: launch.AlreadyRunning(confirmed, p.Setup(r))}
		}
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
	stop := &Stop{Reason: Unverified, Model: planned.Choice.Model}
	unverified := func(cause string) error {
		stop.cause = exit.Errorf(exit.Failure, "cannot check that the vault %q serves %s: %s", r.Vault(), cmp.Or(stop.Model, "the session's model"), cause).
			Hint("--no-model-check goes ahead, and OMP may then use another model; --vault NAME takes another vault")
		return stop
	}
	if role, _ := omp.SplitLevel(stop.Model); strings.HasPrefix(role, "@") {
		stop.Model = cmp.Or(planned.Roles[role[1:]], stop.Model)
	}
	if stop.restored = stop.Model == "" && r.Resume != nil; stop.restored {
		var err error
		if stop.Model, err = p.RestoredModel(r.Resume.Path); err != nil {
			return unverified(files.Cause(err))
		}
	}
	if !omp.Exact(stop.Model) {
		return nil
	}

	// Where the session will run, since a project's settings and extensions have their say.
	asking := planned.Command
	if dir, _ := omp.Parse(asking.Argv[1:]).Last("--cwd"); dir != "" {
		asking.Dir = dir
	}
	switch models, err := p.askModels(ctx, asking); {
	case err != nil:
		return unverified(err.Error())
	case stop.ServedBy(models):
		return nil
	}
	stop.Reason = Unserved
	stop.cause = exit.Errorf(exit.Failure, "the vault %q cannot serve %s, and OMP would switch to another model", r.Vault(), stop.Model).
		Hint("choose another vault with --vault NAME, or another model with --model NAME")
	return stop
}
