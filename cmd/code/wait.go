package main

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"
	"sync"
	"time"

	"ompkit/internal/board"
	"ompkit/internal/remote"
	"ompkit/internal/remote/protocol"
	"ompkit/internal/resolve"
	"ompkit/internal/session"
	"ompkit/internal/session/status"
	"ompkit/internal/sys/exit"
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
	if err := c.openMachines(); err != nil {
		return err
	}
	s, err := c.resolveOpenAnywhere(c.Flags.Arg(0), "wait")
	if err != nil {
		return err
	}

	ctx, timeOut := context.WithCancel(context.Background())
	defer timeOut()
	// The time runs from the first look, so that another machine has its say however short that is.
	startClock := sync.OnceFunc(func() {
		if c.Flags.Changed("timeout") {
			time.AfterFunc(c.timeout, timeOut)
		}
	})
	c.ExitWhenStdoutCloses()
	last := board.Closed(c.machines.Row(s), time.Time{})
	var fault error
	for entries, err := range c.looksAt(ctx, s) {
		startClock()
		if err != nil && fault == nil {
			c.Say("%v; reconnecting", err)
		}
		fault = err
		if fault != nil {
			continue
		}
		for _, entry := range board.Following(last, entries) {
			last = entry
			if slices.Contains(awaited, string(last.State)) {
				return c.printEntries([]board.Entry{last}, true)
			}
		}
	}
	switch {
	case fault != nil && ctx.Err() == nil:
		return fault
	case fault != nil:
		return exit.Errorf(exit.TimedOut, "the state of %s is unknown after %v: %v", s.Ref(), c.timeout, fault)
	}
	return exit.Errorf(exit.TimedOut, "%s is still %s after %v", s.Ref(), last.State, c.timeout)
}

// looksAt yields the open sessions of a session's machine whenever they have changed, until the context ends.
// A lost connection gives an error and no look, so that it cannot be taken for the end of the session.
func (c *command) looksAt(ctx context.Context, s *session.Session) iter.Seq2[[]board.Entry, error] {
	return func(yield func([]board.Entry, error) bool) {
		if s.Far == nil {
			open := c.machine.WholeBoard()
			open.WholeRows = true
			open.Watch(ctx)(func(entries []board.Entry) bool { return yield(entries, nil) })
			return
		}
		peer := c.machines.Peer(s.Machine())
		for {
			asked := protocol.Open{WholeRows: true, Unfiltered: true}
			err := peer.WatchOpen(ctx, asked, func(look []board.Entry) bool { return yield(look, nil) })
			if err == nil || ctx.Err() != nil || !yield(nil, err) || !peer.AwaitRetry(ctx, err) {
				return
			}
		}
	}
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

// resolveOpenAnywhere is resolveOpenToo on the selected machines.
func (c *command) resolveOpenAnywhere(word, subcommand string) (*session.Session, error) {
	ref, err := resolve.Parse(word)
	if err != nil {
		return nil, err
	}
	here := func(resolve.Reference) (*session.Session, error) {
		return c.resolveOpenToo(word, c.machine.WholeBoard().Look(), subcommand)
	}
	return c.machines.Resolve(ref, remote.Lookup{Purpose: protocol.ToAwait, Command: "code " + subcommand, Here: here})
}

// resolveOpenToo returns the session that a word names here, which may be an open one with no file yet.
// Its errors suggest a subcommand of code.
func (c *command) resolveOpenToo(word string, open []board.Entry, subcommand string) (*session.Session, error) {
	ref, err := resolve.Parse(word)
	if err != nil {
		return nil, err
	}
	resolver := c.machine.ResolverWithOpen(open)
	resolver.Suggest = resolve.Suggesting("code " + subcommand)
	return resolver.Resolve(ref)
}
