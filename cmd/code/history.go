package main

import (
	"cmp"

	"ompkit/internal/cli"
	"ompkit/internal/conversation"
	"ompkit/internal/exit"
	"ompkit/internal/launcher"
	"ompkit/internal/resolve"
	"ompkit/internal/session"
	"ompkit/internal/toolkit"
)

func (c *command) runHistory() error {
	if c.terminal == nil {
		return exit.Errorf(exit.Failure, "the picker needs a terminal").
			Hint("name the session with --resume REF; omp-sessions lists them")
	}
	if err := c.kit.Roots.Check(); err != nil {
		return err
	}
	if cli.StdinIsPiped() {
		sessions, err := c.pipedSessions()
		if err != nil {
			return err
		}
		c.launcher.List = func() (*launcher.Listing, error) { return listing(c.kit, sessions), nil }
		c.launcher.All, c.launcher.Whole, c.stdinIsSpent = true, "piped sessions", true
	}
	if !c.print {
		return c.launch(c.launcher.Browse(c.terminal))
	}
	target, err := c.launcher.Pick(c.terminal)
	if c.warnSkipped(); err != nil {
		return err
	}
	return c.PrintRow(c.kit.View(), target.Row)
}

// list reads the sessions as they are now. It may run in the background, so it shares no kit.
func (c *command) list() (*launcher.Listing, error) {
	kit, err := toolkit.Open(c.kit.Env, c.Selector)
	if err != nil {
		return nil, err
	}
	c.skipped.Store(new(kit.Catalog().Faults()))
	return listing(kit, kit.Catalog().Selected()), nil
}

func listing(kit *toolkit.Kit, sessions []*session.Session) *launcher.Listing {
	rows, here := kit.Rank(sessions, kit.Env.Dir)
	return &launcher.Listing{Rows: rows, Here: here, Target: kit.Target, Events: (&conversation.Opener{Kit: kit}).Events}
}

// warnSkipped names the files that the history had to leave out, once the screen is the shell's again.
func (c *command) warnSkipped() {
	if skipped := c.skipped.Load(); skipped != nil && c.history {
		c.WarnSkipped(*skipped)
	}
}

// pipedSessions returns the sessions that the lines of stdin name. A line that names none costs only itself.
func (c *command) pipedSessions() ([]*session.Session, error) {
	var sessions []*session.Session
	seen := map[string]bool{}
	status, err := c.EachReference("with </dev/null the picker lists the sessions itself", func(ref resolve.Reference) error {
		s, err := c.kit.Resolver().Resolve(ref)
		if err == nil && !seen[s.Path] {
			sessions, seen[s.Path] = append(sessions, s), true
		}
		return err
	})
	if err == nil && len(sessions) == 0 {
		err = exit.Errorf(cmp.Or(status, exit.Failure), "no sessions to pick from on stdin")
	}
	return sessions, err
}
