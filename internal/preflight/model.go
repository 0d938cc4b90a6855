package preflight

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ompkit/internal/agent/omp"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
)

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

	switch models, err := p.askModels(ctx, p.askingFor(r, planned.Command)); {
	case err != nil:
		return unverified(err.Error())
	case stop.ServedBy(models):
		return nil
	}
	stop.Reason = Unserved
	stop.cause = exit.Errorf(exit.Failure, "the vault %q cannot serve %s, and OMP would switch to another model", r.Vault(), stop.Model).
		Hint("choose another vault with --vault NAME, or another model with --model NAME")
	if r.DryRun {
		stop.cause = stop.cause.Hint("a dry run asks outside the project, and misses a model that only that adds; --no-model-check skips it")
	}
	return stop
}

// askingFor returns the launch that the question about its models is derived from.
func (p *Preflight) askingFor(r Request, c child.Command) child.Command {
	if !r.DryRun { // A project's settings and extensions have their say in what is served.
		c.Dir = workingDir(c)
		return c
	}
	// OMP would run the project's extensions and Bun its preloads, as well as any that the arguments name.
	c.Dir = p.Kit.Env.Home
	c.Argv = slices.Concat(c.Argv[:1], omp.Parse(c.Argv[1:]).Only("--profile", "--no-extensions").Words())
	c.Overlay = nil
	return c
}

// workingDir returns the directory that OMP will move to once it has started.
func workingDir(c child.Command) string {
	dir, _ := omp.Parse(c.Argv[1:]).Last("--cwd")
	return cmp.Or(dir, c.Dir)
}
