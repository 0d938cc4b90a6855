package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"ompkit/internal/agent"
	"ompkit/internal/agent/omp"
	"ompkit/internal/exit"
	"ompkit/internal/launch"
	"ompkit/internal/preflight"
	"ompkit/internal/process"
	"ompkit/internal/render"
	"ompkit/internal/resolve"
	"ompkit/internal/session"
)

func (c *command) runGenerator() error {
	if c.terminal == nil {
		return exit.Errorf(exit.Failure, "the launcher needs a terminal").
			Hint("--new starts a session at once, and --resume REF resumes one; omp-sessions lists them")
	}
	// No dial can make a root trusted.
	if _, err := c.launcher.Preflight.Plan(c.launcher.Request); err != nil && exit.From(err).Status == exit.Untrusted {
		return err
	}
	return c.launch(c.launcher.Generate(c.terminal))
}

func (c *command) runResume() error {
	ref, err := resolve.Parse(c.ref)
	if err != nil {
		return err
	}
	r := c.launcher.Request
	c.kit.Resolver().Suggest = func(_ *session.Session, naming []string) string { return c.launcher.Preflight.Setup(r).Suggest(naming) }
	s, err := c.kit.Resolver().Resolve(ref)
	if err != nil {
		return err
	}
	c.WarnSkipped(c.kit.Resolver().Unreadable(ref))
	if s.Provider != omp.Name && (c.preset != "" || c.vault != "") {
		return c.Usagef("--preset and --vault are for omp, and %s is a session of %s", s.Ref(), s.Provider)
	}
	if r.Resume = new(c.kit.Target(s)); c.preset != "" { // named together with the session, it is chosen for it
		roles, _ := c.kit.Config.Preset(r.Preset()) // which applyFlags has checked
		r.Choice = agent.Choice{Model: roles[omp.DefaultRole]}
	}
	return c.launchAtOnce(r)
}

// launchAtOnce opens no screen, unless there is something to ask and somebody to ask it.
func (c *command) launchAtOnce(r preflight.Request) error {
	c.sayRemembered(r)
	ctx, stop := process.UntilSignal(context.Background())
	prepared, err := c.launcher.Preflight.Prepare(ctx, r)
	if sig := stop(); sig != 0 {
		return exit.Quietly(exit.Signalled(sig))
	}
	if question, stopped := errors.AsType[*preflight.Stop](err); stopped && c.terminal != nil {
		c.launcher.Request = r
		prepared, err = c.launcher.Ask(c.terminal, question)
	}
	return c.launch(prepared, err)
}

// sayRemembered names the dials that a launch has from the last visit to the launcher, since no screen does.
func (c *command) sayRemembered(r preflight.Request) {
	if c.launcher.Notice != "" {
		c.Say("%s", c.launcher.Notice)
	}
	var kept []string
	keep := func(applies bool, name, value string) {
		if applies && value != "" {
			kept = append(kept, name+" "+value)
		}
	}
	isOMP, isNew, choice := r.Provider() == omp.Name, r.Resume == nil, r.Dials.Choice(r.Provider())
	keep(isNew && !isOMP && c.engine == "", "agent", c.remembered.Agent)
	keep(isOMP && c.preset == "", "preset", r.Dials.Preset)
	keep(isNew, "model", choice.Model)
	keep(isNew, "thinking", choice.Thinking)
	keep(isOMP, "advisor", r.Dials.AdvisorState())
	keep(isOMP && c.vault == "", "vault", r.Dials.Vault)
	if kept != nil {
		c.Say("as the launcher was left: %s", strings.Join(kept, ", "))
	}
}

// launch runs what the user has chosen, or prints it.
func (c *command) launch(l preflight.Launch, err error) error {
	c.warnSkipped()
	switch {
	case err != nil:
		return err
	case c.dryRun:
		return render.JSON(c.Out, l.DryRun(c.kit.Env))
	case l.Root != nil && l.Root.Provider == omp.Name:
		// First, since the session is there even if code does not live to see it end.
		if err := c.kit.Roots.Remember(c.kit.Env, l.Root); err != nil {
			c.Say("%s will not be listed without its flag or variable: %v", l.Root.Dir, err)
		}
	}
	status, err := launch.Run(l.Command, cmp.Or(c.stdin, os.Stdin))
	return cmp.Or(err, exit.Quietly(status))
}
