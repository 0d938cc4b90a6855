package main

import (
	"fmt"
	"strings"

	"ompkit/internal/launch"
	"ompkit/internal/launch/attach"
	"ompkit/internal/launch/host"
	"ompkit/internal/launch/records"
	"ompkit/internal/session"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
)

func (c *command) runAttach() error {
	if c.Flags.NArg() != 1 || c.Flags.Arg(0) == "" {
		return c.Usagef("session attach takes one LAUNCH, as code session list shows them")
	}
	if err := c.open(); err != nil {
		return err
	}
	if err := c.takeOrder(); err != nil {
		return err
	}
	finder, err := c.findLaunch(strings.TrimPrefix(c.Flags.Arg(0), host.WindowPrefix))
	if err != nil {
		return err
	}
	way, err := finder.Find()
	if err != nil {
		return err
	}
	if way.Warning != "" {
		c.Say("%s", way.Warning)
	}
	switch {
	case way.Join != nil:
		return c.start(launch.Joining(*way.Join))
	case way.Resume != nil:
		return c.resumeAtOnce(way.Resume, way.ResumeIn)
	case way.Reopen != nil:
		way.Reopen.DryRun = c.order.DryRun
		return c.launchAtOnce(*way.Reopen)
	case way.Candidates != nil:
		return c.offerCandidates(finder.Record, way.Candidates)
	}
	for _, note := range way.Notes {
		fmt.Fprintln(c.Out, printable.Text(note.Text))
		if note.Command != nil {
			fmt.Fprintln(c.Out, "  "+printable.Text(printable.Shell(note.Command...)))
		}
	}
	return nil
}

// findLaunch looks in other repositories only if this one has no such launch.
func (c *command) findLaunch(given string) (finder attach.Finder, err error) {
	finder = attach.Finder{
		Planner: c.machine.Planner(), Resolver: c.machine.Resolver,
		Last: c.last, Force: c.order.Force,
	}
	for _, everywhere := range []bool{false, true} {
		finder.Others = c.records(everywhere)
		finder.Record, err = records.Find(finder.Others, given)
		if err == nil || exit.From(err).Status != exit.Failure {
			break
		}
	}
	return finder, err
}

// offerCandidates opens the history on the sessions that may be a launch's, or names them if there is no terminal.
func (c *command) offerCandidates(r records.Record, candidates []*session.Session) error {
	if c.terminal != nil {
		c.listOnly(candidates)
		c.launcher.AllLabel = "begun since the launch"
		return c.launchFrom(c.launcher.Browse)
	}
	const message = "%s does not say which session is that of %s, and the picker needs a terminal"
	failure := exit.Errorf(exit.Failure, message, c.machine.Agents.Named(r.Agent).Title(), r.ID)
	for _, s := range candidates {
		failure = failure.Hint("it may be: %s", launch.Request{}.Suggest(c.machine.Resolver().Naming(s)))
	}
	return failure.Hint(attach.LastHint)
}
