package main

import (
	"cmp"
	"context"
	"iter"

	"ompkit/internal/cli"
	"ompkit/internal/conversation"
	"ompkit/internal/conversation/search"
	"ompkit/internal/machine/local"
	"ompkit/internal/machine/local/reading"
	"ompkit/internal/resolve"
	"ompkit/internal/session"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/launcher"
)

func (c *command) runHistory() error {
	if c.terminal == nil {
		return exit.Errorf(exit.Failure, "the picker needs a terminal").
			Hint("name the session with --resume REF; omp-sessions lists them")
	}
	if c.dialsFault != nil && !c.print {
		return c.dialsFault
	}
	if err := c.kit.Roots.Check(); err != nil {
		return err
	}
	if c.stdinIsSpent = cli.StdinIsPiped(); c.stdinIsSpent || c.grep != "" {
		sessions, err := c.fixedSessions()
		if err != nil {
			return err
		}
		c.listOnly(sessions)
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

// listOnly has the history show all of some sessions, and no others.
func (c *command) listOnly(sessions []*session.Session) {
	c.launcher.All, c.launcher.List = true, func() (*launcher.Listing, error) { return listing(c.kit, sessions), nil }
}

// fixedSessions returns those on stdin or else all, narrowed by any --grep.
func (c *command) fixedSessions() (sessions []*session.Session, err error) {
	if c.launcher.Whole = "piped sessions"; c.stdinIsSpent {
		sessions, err = c.pipedSessions()
	} else {
		sessions = c.kit.Catalog().Selected()
		c.listed.Store(c.kit)
	}
	if err != nil || c.grep == "" {
		return sessions, err
	}
	return c.search(sessions)
}

// list reads the sessions as they are now. It may run in the background, so it shares no kit.
func (c *command) list() (*launcher.Listing, error) {
	kit, err := local.Open(c.kit.Env, c.Selector)
	if err != nil {
		return nil, err
	}
	defer c.listed.Store(kit)
	return listing(kit, kit.Catalog().Selected()), nil
}

func listing(kit *local.Machine, sessions []*session.Session) *launcher.Listing {
	rows, here := kit.Rank(session.WithoutContinued(sessions), kit.Env.Dir)
	return &launcher.Listing{Rows: rows, Here: here, Target: kit.Target}
}

// events reads a session as the listing that it was chosen from knew it, and so can tell a move from a twin.
func (c *command) events(ctx context.Context, s *session.Session, options conversation.Options) iter.Seq2[conversation.Batch, error] {
	return conversation.Events(ctx, reading.NewReader(cmp.Or(c.listed.Load(), c.kit)), s, options)
}

// warnSkipped names the files that the history had to leave out, once the screen is the shell's again.
func (c *command) warnSkipped() {
	if kit := c.listed.Load(); kit != nil && c.history {
		c.WarnSkipped(kit.Catalog().Faults())
	}
}

// search returns the sessions in which --grep finds something, and has their conversations open at that.
func (c *command) search(sessions []*session.Session) ([]*session.Session, error) {
	pattern, err := search.Compile(c.grep, c.ignoreCase)
	if err != nil {
		return nil, err
	}
	defer c.ClearProgress()
	hits := reading.NewSearch(c.kit, pattern).Hits(sessions, func(err error) { c.Report(err) }, c.Progress("searching", len(sessions)))
	if c.launcher.Sought, c.launcher.Whole = pattern.Find, "matching sessions"; hits == nil {
		return nil, exit.Errorf(exit.Failure, "no match in %s", printable.Count(len(sessions), "session"))
	}
	return hits, nil
}

// pipedSessions returns the sessions that the lines of stdin name. A line that names none costs only itself.
func (c *command) pipedSessions() ([]*session.Session, error) {
	sessions, status, err := c.PipedSessions("with </dev/null the picker lists the sessions itself", func(ref resolve.Reference) (*session.Session, error) {
		return c.kit.Resolver().Resolve(ref) // which reads the catalog only once a row has come
	})
	if err == nil && len(sessions) == 0 {
		err = exit.Errorf(cmp.Or(status, exit.Failure), "no sessions to pick from on stdin")
	}
	return sessions, err
}
