package main

import (
	"cmp"
	"slices"

	"ompkit/internal/cli"
	"ompkit/internal/conversation/search"
	"ompkit/internal/conversation/survey"
	"ompkit/internal/machine/local/reading"
	"ompkit/internal/remote"
	"ompkit/internal/remote/protocol"
	"ompkit/internal/resolve"
	"ompkit/internal/session"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
)

func (c *command) runHistory() error {
	if c.terminal == nil {
		return exit.Errorf(exit.Failure, "the picker needs a terminal").
			Hint("name the session with --resume REF; omp-sessions lists them")
	}
	if c.order.DialsFault != nil && !c.print {
		return c.order.DialsFault
	}
	if err := c.checkRoots(); err != nil {
		return err
	}
	c.stdinIsSpent = cli.StdinIsPiped()
	if c.stdinIsSpent || c.grep != "" {
		sessions, err := c.fixedSessions()
		if err != nil {
			return err
		}
		c.listOnly(sessions)
	}
	if !c.print {
		return c.launchFrom(c.launcher.Browse)
	}
	target, err := c.launcher.Pick(c.terminal)
	c.warnSkipped()
	if err != nil {
		return err
	}
	return c.PrintRow(c.launcher.View, target.Row)
}

// listOnly has the history show all of some sessions, and no others.
func (c *command) listOnly(sessions []*session.Session) {
	isFar := func(s *session.Session) bool { return s.Far != nil }
	c.live.ListOnly(slices.DeleteFunc(slices.Clone(sessions), isFar))
	if c.everywhere != nil {
		c.everywhere.ListOnly(sessions)
	}
	c.launcher.All = true
	c.launcher.Scripted = true
}

// fixedSessions returns those on stdin or else all, narrowed by any --grep.
func (c *command) fixedSessions() ([]*session.Session, error) {
	if !c.stdinIsSpent {
		return c.searchAll()
	}
	c.launcher.AllLabel = "piped sessions"
	sessions, err := c.pipedSessions()
	if err != nil || c.grep == "" {
		return sessions, err
	}
	return c.search(sessions)
}

// searchAll searches other machines only if --on names them, since the history does not open until it is done.
func (c *command) searchAll() ([]*session.Session, error) {
	all, err := c.machines.List(protocol.List{}, func() (rows []session.Row, _ error) {
		c.WarnSkipped(c.machine.Catalog().Faults())
		if why := c.machine.WhyNoneSelected(); why != "" {
			return nil, exit.Errorf(exit.Failure, "%s", why)
		}
		rows, _ = c.machine.Rank(c.machine.Selected(), c.machine.Env.Dir)
		return rows, nil
	})
	cli.Reported(c.Program, all)
	if err != nil {
		return nil, err
	}
	return c.search(session.SessionsOf(all.Items))
}

// warnSkipped names the files that the history had to leave out, once the screen is the shell's again.
func (c *command) warnSkipped() {
	if c.words.OpensHistory {
		c.WarnSkipped(c.live.Faults())
	}
}

// search returns the sessions in which --grep finds something, and has their conversations open at that.
func (c *command) search(sessions []*session.Session) ([]*session.Session, error) {
	pattern, err := search.Compile(c.grep, c.ignoreCase)
	if err != nil {
		return nil, err
	}
	defer c.ClearProgress()
	task := survey.Task{Grep: c.grep, IgnoreCase: c.ignoreCase, OnlyHits: true}
	run := c.machines.Survey(task, func() (survey.Run, error) { return reading.NewSurvey(c.machine, task) })
	hits := run.Hits(sessions, c.warn, c.Progress("searching", len(sessions)))
	if hits == nil {
		return nil, exit.Errorf(exit.Failure, "no match in %s", printable.Count(len(sessions), "session"))
	}
	c.launcher.Search = pattern.Regexp()
	c.launcher.AllLabel = "matching sessions"
	return hits, nil
}

// pipedSessions returns the sessions that the lines of stdin name. A line that names none costs only itself.
func (c *command) pipedSessions() ([]*session.Session, error) {
	// The catalog is read only once a row has come.
	here := func(ref resolve.Reference) (*session.Session, error) { return c.machine.Resolver().Resolve(ref) }
	lookup := remote.Lookup{Purpose: protocol.ToResume, Command: "code --resume", Here: here}
	find := func(ref resolve.Reference) (*session.Session, error) { return c.machines.Resolve(ref, lookup) }
	sessions, status, err := c.PipedSessions("with </dev/null the picker lists the sessions itself", find)
	if err == nil && len(sessions) == 0 {
		err = exit.Errorf(cmp.Or(status, exit.Failure), "no sessions to pick from on stdin")
	}
	return sessions, err
}
