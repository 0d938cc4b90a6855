package main

import (
	"cmp"

	"ompkit/internal/cli"
	"ompkit/internal/conversation/survey"
	"ompkit/internal/machine/local/reading"
	"ompkit/internal/remote/protocol"
	"ompkit/internal/resolve"
	"ompkit/internal/session"
	"ompkit/internal/sys/exit"
)

// sessionsToSurvey returns the session that REF names, or those on stdin, or else all.
func (c *command) sessionsToSurvey() (sessions []*session.Session, status exit.Status, err error) {
	if c.machines.HasHere {
		c.machine.Catalog() // It is read now, while the rows' writer is still at work.
	}
	switch {
	case c.Flags.NArg() == 1:
		ref, err := resolve.Parse(c.Flags.Arg(0))
		if err != nil {
			return nil, status, err
		}
		s, err := c.resolve(ref)
		return []*session.Session{s}, status, err
	case cli.StdinIsPiped():
		sessions, status, err = c.PipedSessions("with </dev/null, all sessions are read", c.resolve)
		if err == nil && status == exit.OK && sessions == nil {
			err = exit.Errorf(exit.Failure, "no sessions on stdin").Hint("with </dev/null, all sessions are read")
		}
	default:
		return c.allSessions()
	}
	return sessions, status, err
}

// allSessions returns those that the selectors keep, with the status for any that could not be listed.
func (c *command) allSessions() (_ []*session.Session, status exit.Status, _ error) {
	all, err := c.machines.List(protocol.List{}, func() ([]session.Row, error) {
		if faults := c.machine.Catalog().Faults(); len(faults) > 0 {
			c.WarnSkipped(faults)
			status = exit.Changed
		}
		if why := c.machine.WhyNoneSelected(); why != "" && !c.JSON() && c.machines.Selected == nil {
			c.Say("%s", why)
			c.saidWhyNone = true
		}
		rows, _ := c.machine.Rank(c.machine.Selected(), c.machine.Env.Dir)
		return rows, c.machine.Roots.Check()
	})
	if c.WarnOfMachines() {
		status = exit.Changed
	}
	c.missedMachine = all.IsPartial
	return session.SessionsOf(all.Items), cmp.Or(cli.Reported(c.Program, all), status), err
}

// surveyor returns what does a task as the flags say, on the sessions of any machine.
func (c *command) surveyor(task survey.Task) survey.Run {
	task.OnlyHits = c.listOnly
	task.Subagents = c.subagents
	task.SkipDamaged = c.options.SkipDamaged
	return c.machines.Survey(task, func() (survey.Run, error) { return reading.NewSurvey(c.machine, task) })
}

// subagentFaults names the sub-agents that could not be read, and returns the status for that.
func (c *command) subagentFaults() exit.Status {
	hasSkipped := c.WarnOfMachines()
	if c.subagents && c.machines.HasHere {
		faults := c.machine.Catalog().Subagents.Faults()
		c.WarnSkipped(faults)
		hasSkipped = hasSkipped || len(faults) > 0
	}
	if c.subagents && hasSkipped {
		return exit.Changed
	}
	return exit.OK
}
