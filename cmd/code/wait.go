package main

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"ompkit/internal/board"
	"ompkit/internal/resolve"
	"ompkit/internal/session"
	"ompkit/internal/session/status"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
)

const defaultAwaited = "waiting,idle,failed,closed"

func stateNames() (names []string) {
	for _, state := range status.OfOpen {
		names = append(names, string(state))
	}
	return append(names, string(status.Closed))
}

func (c *command) runWait() error {
	if c.Flags.NArg() != 1 {
		return c.Usagef("wait takes one REF, as code ps and omp-sessions give them")
	}
	if c.timeout < 0 {
		return c.Usagef("--timeout must not be negative")
	}
	awaited, err := c.awaitedStates()
	if err != nil {
		return err
	}
	if c.machine, err = c.Open(); err != nil {
		return err
	}
	s, err := c.resolveOpenToo(c.Flags.Arg(0), c.machine.WholeBoard().Look(), "wait")
	if err != nil {
		return err
	}

	ctx := context.Background()
	if c.Flags.Changed("timeout") {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.timeout)
		defer cancel()
	}
	c.ExitWhenStdoutCloses()
	open := c.machine.WholeBoard()
	open.WholeRows = true
	last := board.Closed(c.machine.Row(s), time.Time{})
	for entries := range open.Watch(ctx) {
		for _, last = range board.Following(last, entries) {
			if slices.Contains(awaited, string(last.State)) {
				return c.printEntries([]board.Entry{last}, true)
			}
		}
	}
	return exit.Errorf(exit.TimedOut, "%s is still %s after %v", s.Ref(), last.State, c.timeout)
}

func (c *command) awaitedStates() (awaited []string, _ error) {
	for word := range strings.SplitSeq(cmp.Or(c.awaited, defaultAwaited), ",") {
		name := strings.ToLower(strings.TrimSpace(word))
		if !slices.Contains(stateNames(), name) {
			return nil, c.Usagef("unknown state %q; the states are %s", word, strings.Join(stateNames(), ", "))
		}
		awaited = append(awaited, name)
	}
	return awaited, nil
}

// resolveOpenToo returns the session that a word names, which may be an open one with no file yet.
// Its errors suggest a subcommand of code.
func (c *command) resolveOpenToo(word string, open []board.Entry, subcommand string) (*session.Session, error) {
	ref, err := resolve.Parse(word)
	if err != nil {
		return nil, err
	}
	resolver := c.machine.ResolverWithOpen(open)
	resolver.Suggest = func(_ *session.Session, naming []string) string {
		return "code " + subcommand + " " + printable.Shell(naming...)
	}
	return resolver.Resolve(ref)
}
