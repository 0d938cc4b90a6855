// Command omp-tail shows a session's conversation and follows it, read-only.
package main

import (
	"cmp"

	"ompkit/internal/cli"
	"ompkit/internal/conversation/survey"
	"ompkit/internal/machine/local/reading"
	"ompkit/internal/remote"
	"ompkit/internal/remote/protocol"
	"ompkit/internal/resolve"
	"ompkit/internal/session"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/exit"
)

func main() { cli.Main("omp-tail", commands) }

func (c *command) run() error {
	if err := c.settleFlags(); err != nil {
		return err
	}
	env, err := environ.Current()
	if err != nil {
		return err
	}
	if c.adapterFile != "" {
		return checkAdapter(c.Program, env.Abs(c.adapterFile))
	}
	if c.cursorPath != "" {
		if c.cursorFile, c.options.After, err = openCursorFile(env.Canonical(c.cursorPath)); err != nil {
			return err
		}
		c.ExitOnSignals(func() { c.Report(c.cursorFile.save()) })
	}
	if c.machines, err = c.OpenAll(); err != nil {
		return err
	}
	c.machine = c.machines.Here
	c.reader = reading.NewReader(c.machine)
	c.ExitWhenStdoutCloses()

	cli.ExpectGarbage()
	switch {
	case c.pattern != nil:
		return c.runSearch(survey.Task{Grep: c.grep, IgnoreCase: c.ignoreCase})
	case c.touched != "":
		c.subagents = true // An edit that a sub-agent has made is its session's.
		return c.runSearch(survey.Task{Touched: []string{c.touched}})
	}

	switch {
	case c.stats:
		return c.runStats()
	case c.Flags.NArg() == 1:
		ref, err := resolve.Parse(c.Flags.Arg(0))
		if err != nil {
			return err
		}
		return c.tail(ref)
	case c.options.Follow || c.hasCursor():
		return c.tailOnlyRow()
	}
	status, err := c.EachReference("a REF names the session without them", c.tail)
	return cmp.Or(err, exit.Quietly(status))
}

// tailOnlyRow tails the one session on stdin. Of several, it does not choose.
func (c *command) tailOnlyRow() error {
	sessions, status, err := c.PipedSessions("a tail starts once they have ended, or at once with a REF", c.resolve)
	switch {
	case err != nil || status != exit.OK:
		return cmp.Or(err, exit.Quietly(status))
	case len(sessions) == 0:
		return exit.Errorf(exit.Failure, "no session on stdin")
	case len(sessions) > 1 && c.hasCursor():
		return c.Usagef("stdin names more than one session, and a cursor belongs to one")
	case len(sessions) > 1:
		return exit.Errorf(exit.Usage, "stdin names more than one session, and only one can be followed").
			Hint("--no-follow prints them one after another; omp-sessions -n 1 gives one row")
	}
	return c.print(sessions[0])
}

func (c *command) tail(ref resolve.Reference) error {
	s, err := c.resolve(ref)
	if err != nil {
		return err
	}
	if s.Far == nil {
		c.WarnSkipped(c.machine.Resolver().Unreadable(ref))
	}
	c.WarnOfMachines()
	return c.print(s)
}

func (c *command) resolve(ref resolve.Reference) (*session.Session, error) {
	lookup := remote.Lookup{Purpose: protocol.ToRead, Command: "omp-tail"}
	if c.options.After != nil {
		lookup.After = c.options.After.String()
	}
	lookup.Here = func(ref resolve.Reference) (*session.Session, error) {
		c.machine.Resolver().Suggest = resolve.Suggesting(lookup.Command)
		return reading.Resolve(c.machine, ref, c.options.After)
	}
	s, err := c.machines.Resolve(ref, lookup)
	c.missedMachine = c.missedMachine || remote.IsUnanswered(err)
	return s, err
}
