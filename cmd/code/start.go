package main

import (
	"cmp"
	"context"
	"os"

	"ompkit/internal/agent/omp"
	"ompkit/internal/engine"
	"ompkit/internal/launch/dials"
	"ompkit/internal/launch/host"
	"ompkit/internal/launch/records"
	"ompkit/internal/launch/supervise"
	"ompkit/internal/preflight"
	"ompkit/internal/running/claims"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/exit"
	"ompkit/internal/wire"
)

// launch starts in this terminal what the launcher has returned.
func (c *command) launch(l preflight.Launch, err error) error {
	if c.warnSkipped(); err != nil {
		return err
	}
	return c.start(l, order{host: host.Terminal})
}

// join runs a command that leads to what is there already, and so gets no record of its own.
func (c *command) join(command child.Command) error {
	if command.Dir = cmp.Or(command.Dir, c.kit.Env.Dir); c.dryRun {
		return wire.JSON(c.Out, command.DryRun(c.kit.Env))
	}
	status, err := child.Run(command, child.Streams{In: c.agentsStdin(), Out: os.Stdout, Err: os.Stderr})
	return cmp.Or(err, exit.Quietly(status))
}

// start is the one way in which a session is launched: with a claim, its root remembered, and a record.
func (c *command) start(l preflight.Launch, o order) error {
	if l.Joins {
		return c.join(l.Command)
	}
	if c.dryRun {
		if host.Detached(o.host) {
			c.Say("it would run in %s", o.host)
		}
		return wire.JSON(c.Out, l.DryRun(c.kit.Env))
	}
	claim, err := c.launcher.Preflight.Claim(l, func(err error) { c.Report(err) })
	if err != nil {
		return err
	}
	c.remember(l)
	job := supervise.Job{
		Command: l.Command, Record: records.New(l.Agent, o.host, l.Dir), Warn: func(err error) { c.Report(err) },
		Claim: claim, Claims: claims.StoreOf(c.kit.Env),
	}
	defer job.Claims.Release()
	job.Record.HostSessionID, job.Record.Workflow = records.Word(l.SessionID), records.Text(o.workflow)
	if l.Root != nil {
		job.Record.Root = records.Text(l.Root.Dir)
	}
	if l.Agent == omp.Name {
		job.Breadcrumbs = omp.BreadcrumbDirs(c.kit.Env, l.Account)
	}
	if !host.Detached(o.host) {
		job.Record.Own()
	}
	job.Save(c.kit.Stores(c.kit.Place(l.Dir).Repo))

	switch {
	case o.Headless:
		c.sayWayBack(&job)
		if err = job.Headless(); err != nil && job.Record.LogPath != "" {
			c.Say("%s failed; its output is in %s", l.Agent, job.Record.LogPath)
		}
	case o.host == engine.Claude:
		err = job.Background()
	case host.Detached(o.host):
		if err = job.Detach(context.Background(), c.kit.Place(l.Dir).Worktree); err != nil {
			return err
		}
		c.sayWayBack(&job)
	default:
		return job.Interactive(c.agentsStdin())
	}
	// These had no terminal of ours to show anything on, so the record is the result.
	return cmp.Or(c.printRecords(job.Record), err)
}

// remember stores what outlasts a launch. It comes first, since the session is there even if code does not live to see it end.
func (c *command) remember(l preflight.Launch) {
	env := c.kit.Env
	if l.Root != nil {
		if err := c.kit.Roots.Remember(env, l.Root); err != nil {
			c.Say("%s will not be listed without its flag or variable: %v", l.Root.Dir, err)
		}
	}
	if err := dials.Remember(env, l.Turned); err != nil {
		c.Say("the dials are not remembered: %v", err)
	}
	for _, given := range l.Consents {
		if err := given.Remember(env); err != nil {
			c.Say("you will be asked again: %v", err)
		}
	}
}

func (c *command) sayWayBack(job *supervise.Job) {
	if job.Saved != (records.Saved{}) {
		c.Say("launched %s; code session attach %s leads to it", job.Record.Agent, job.Record.ID)
	}
}
