package main

import (
	"errors"
	"strings"

	"ompkit/internal/agent"
	"ompkit/internal/agent/omp"
	"ompkit/internal/launch/host"
	"ompkit/internal/preflight"
	"ompkit/internal/resolve"
	"ompkit/internal/session"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
)

func (c *command) runGenerator() error {
	if c.terminal == nil {
		return exit.Errorf(exit.Failure, "the launcher needs a terminal").
			Hint("--new starts a session at once, and --resume REF resumes one; omp-sessions lists them")
	}
	if c.dialsFault != nil {
		return c.dialsFault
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
	c.kit.Resolver().Suggest = func(_ *session.Session, naming []string) string {
		return c.launcher.Preflight.Setup(c.launcher.Request).Suggest(naming)
	}
	s, err := c.kit.Resolver().Resolve(ref)
	if err != nil {
		return err
	}
	c.WarnSkipped(c.kit.Resolver().Unreadable(ref))
	return c.resumeAtOnce(s, host.Terminal)
}

func (c *command) resumeAtOnce(s *session.Session, in string) error {
	if s.Agent != omp.Name && (c.preset != "" || c.vault != "") {
		return c.Usagef("--preset and --vault are for omp, and %s is a session of %s", s.Ref(), s.Agent)
	}
	r := c.launcher.Request
	if r.Resume = new(c.kit.Target(s)); c.preset != "" { // named together with the session, it is chosen for it
		roles, _ := c.kit.Config.Preset(r.Preset()) // which applyFlags has checked
		r.Choice = agent.Choice{Model: roles[omp.DefaultRole]}
	}
	l, err := c.prepare(r)
	if err != nil {
		return err
	}
	return c.start(l, order{host: in})
}

// prepare opens no screen, unless there is something to ask and somebody to ask it.
func (c *command) prepare(r preflight.Request) (preflight.Launch, error) {
	if c.dialsFault != nil && (r.Resume == nil || r.Agent() == omp.Name) {
		return preflight.Launch{}, c.dialsFault
	}
	c.sayRemembered(r)
	prepared, err := c.launcher.Preflight.PrepareAtOnce(r)
	if err == nil && r.Resume == nil && prepared.Root.Why != "" {
		c.Say("%s starts in %s (%s)", prepared.Agent, printable.Tilde(prepared.Root.Dir, c.kit.View().Home), prepared.Owner())
	}
	if question, stopped := errors.AsType[*preflight.Stop](err); stopped && c.terminal != nil {
		c.launcher.Request = r
		return c.launcher.Ask(c.terminal, question)
	}
	return prepared, err
}

// sayRemembered names the dials that a launch has from the last visit to the launcher, since no screen does.
func (c *command) sayRemembered(r preflight.Request) {
	var kept []string
	keep := func(applies bool, name, value string) {
		if applies && value != "" {
			kept = append(kept, name+" "+value)
		}
	}
	isOMP, isNew, choice := r.Agent() == omp.Name, r.Resume == nil, r.Dials.Choice(r.Agent())
	keep(isNew && !isOMP && c.agentIsRemembered, "agent", c.remembered.Agent)
	keep(isOMP && c.preset == "", "preset", r.Dials.Preset)
	keep(isNew, "model", choice.Model)
	keep(isNew, "thinking", choice.Thinking)
	keep(isOMP, "advisor", r.Dials.AdvisorState())
	keep(isOMP && c.vault == "", "vault", r.Dials.Vault)
	if kept != nil {
		c.Say("as the launcher was left: %s", strings.Join(kept, ", "))
	}
}
