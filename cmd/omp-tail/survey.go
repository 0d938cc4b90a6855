package main

import (
	"slices"

	"ompkit/internal/cli"
	"ompkit/internal/resolve"
	"ompkit/internal/session"
	"ompkit/internal/sys/exit"
)

// sessionsToSurvey returns the session that REF names, or those on stdin, or else all.
func (c *command) sessionsToSurvey() (sessions []*session.Session, status exit.Status, err error) {
	catalog := c.machine.Catalog() // It is read now, while the rows' writer is still at work.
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
		sessions = c.withoutCovered(sessions)
	default:
		if faults := catalog.Faults(); len(faults) > 0 {
			c.WarnSkipped(faults)
			status = exit.Changed
		}
		rows, _ := c.machine.Rank(catalog.Selected(), c.machine.Env.Dir)
		for _, row := range rows {
			sessions = append(sessions, row.Session)
		}
		err = c.machine.Roots.Check()
	}
	return sessions, status, err
}

// subagentsOf returns the sub-agents that count as part of a session.
func (c *command) subagentsOf(s *session.Session) []*session.Session {
	if !c.subagents {
		return nil
	}
	return c.machine.Catalog().Subagents.Of(s)
}

// withoutCovered leaves out each sub-agent that counts as part of another of the sessions, so that none is read twice.
func (c *command) withoutCovered(sessions []*session.Session) []*session.Session {
	covered := map[string]bool{}
	for _, s := range sessions {
		for _, subagent := range c.subagentsOf(s) {
			covered[subagent.Path] = true
		}
	}
	return slices.DeleteFunc(sessions, func(s *session.Session) bool { return covered[s.Path] })
}

// subagentFaults names the sub-agents that could not be read, and returns the status for that.
func (c *command) subagentFaults() exit.Status {
	faults := c.machine.Catalog().Subagents.Faults()
	if !c.subagents || len(faults) == 0 {
		return exit.OK
	}
	c.WarnSkipped(faults)
	return exit.Changed
}
