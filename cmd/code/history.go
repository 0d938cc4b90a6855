package main

import (
	"cmp"
	"os"
	"time"

	"ompkit/internal/cli"
	"ompkit/internal/conversation"
	"ompkit/internal/exit"
	"ompkit/internal/launch"
	"ompkit/internal/pane"
	"ompkit/internal/picker"
	"ompkit/internal/render"
	"ompkit/internal/repo"
	"ompkit/internal/resolve"
	"ompkit/internal/session"
	"ompkit/internal/transcript"
)

func (c *command) runHistory() error {
	if c.terminal == nil {
		return exit.Errorf(exit.Failure, "the picker needs a terminal").
			Hint("name the session with --resume REF; omp-sessions lists them")
	}
	if err := c.kit.Roots.Check(); err != nil {
		return err
	}
	sessions, stdin := c.kit.Catalog().Selected(), os.Stdin
	if cli.StdinIsPiped() {
		var err error
		if sessions, err = c.pipedSessions(); err != nil {
			return err
		}
		c.all, stdin = true, c.terminal // the rows have used up stdin
	} else {
		c.WarnSkipped(c.kit.Catalog().Faults())
	}
	if len(sessions) == 0 {
		return exit.Errorf(exit.Failure, "no sessions to pick from").
			Hint("omp-sessions --roots shows where they were looked for; code --demo has samples")
	}

	rows, here := c.kit.Rank(sessions, c.kit.Env.Dir)
	list := c.picker(rows, here, c.kit.View(), (&conversation.Opener{Kit: c.kit}).Events)
	list.Piped = stdin != os.Stdin
	row, err := list.Pick(c.terminal)
	if err != nil {
		return err
	}
	return c.act(row.Session, stdin)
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

func (c *command) picker(rows []session.Row, here *repo.Place, view render.View, events pane.Events) picker.Picker {
	p := picker.Picker{Rows: rows, Here: here, All: c.all, View: view, Colour: cli.ColourAllowed(), Action: "resume"}
	p.Read = func(s *session.Session) error {
		return pane.Show(c.terminal, s, events, transcript.Layout{Colour: p.Colour, Location: time.Local})
	}
	switch {
	case c.print:
		p.Action = "print"
	case c.dryRun:
		p.Action = "dry run"
	}
	if len(c.forwarded) > 0 {
		p.Footer = "for the agent: " + render.Shell(launch.Mask(c.forwarded)...)
	}
	return p
}
