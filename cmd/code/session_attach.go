package main

import (
	"fmt"
	"slices"
	"strings"

	"ompkit/internal/board"
	"ompkit/internal/launch"
	"ompkit/internal/launch/attach"
	"ompkit/internal/launch/host"
	"ompkit/internal/launch/records"
	"ompkit/internal/session"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
)

func (c *command) runAttach() error {
	if c.Flags.NArg() != 1 || c.Flags.Arg(0) == "" {
		return c.Usagef("session attach takes one REF or LAUNCH, as code ps and code session list give them")
	}
	if err := c.open(); err != nil {
		return err
	}
	word := c.Flags.Arg(0)
	peer, err := c.machineOf(word, "session attach", true)
	if err != nil {
		return err
	}
	if peer != nil {
		args := slices.Concat([]string{"session", "attach"}, c.givenBut(c.attachFlags()), []string{arguments.End, word})
		return c.start(launch.Joining(peer.Code(hasTerminalOutput(), "", args...)))
	}
	if err := c.takeOrder(); err != nil {
		return err
	}
	return c.attachHere(word)
}

func (c *command) attachHere(word string) error {
	finder, launchErr := c.findLaunch(word, "session attach")
	if launchErr == nil && strings.EqualFold(word, host.WindowPrefix+finder.ID) {
		return c.attachToLaunch(finder)
	}
	open := c.machine.WholeBoard().Look()
	s, sessionErr := c.resolveOpenToo(word, open, "session attach")
	switch {
	case fits(launchErr) && fits(sessionErr):
		return fitsBoth(word, finder.ID, launchErr, s, sessionErr)
	case sessionErr == nil && c.last:
		return c.Usagef("--last is for a launch, and %s is a session", s.Ref())
	case sessionErr == nil:
		return c.attachToSession(s, open)
	case launchErr == nil:
		return c.attachToLaunch(finder)
	case fits(launchErr):
		return launchErr
	}
	failure := exit.From(sessionErr)
	if failure.Status == exit.Failure || failure.Status == exit.Usage {
		return exit.From(launchErr).Hint("%s", failure.Message)
	}
	return failure
}

// fits reports whether a lookup has found anything, even if that was more than one.
func fits(lookupErr error) bool {
	return lookupErr == nil || exit.From(lookupErr).Status == exit.Ambiguous
}

// fitsBoth returns the error for a word that could mean a launch or a session.
func fitsBoth(word, launchID string, launchErr error, s *session.Session, sessionErr error) error {
	failure := exit.Errorf(exit.Ambiguous, "%s is ambiguous: it matches both a launch and a session", word)
	if launchErr == nil {
		failure = failure.Hint("code session attach %s%s  # the launch", host.WindowPrefix, launchID)
	} else {
		failure.Hints = append(failure.Hints, exit.From(launchErr).Hints...)
	}
	if sessionErr == nil {
		return failure.Hint("code session attach %s  # the session", printable.Shell(s.Agent+":"+s.ID))
	}
	failure.Hints = append(failure.Hints, exit.From(sessionErr).Hints...)
	return failure
}

// attachToSession goes to a session's pane or job, or else says what is known of it.
func (c *command) attachToSession(s *session.Session, open []board.Entry) error {
	if s.Successor != nil && !c.order.Force && board.On(open, s) == nil {
		c.Say("%s has been continued in %s", s.Ref(), s.Successor.Ref())
		s = s.Successor
	}
	way, err := c.machine.WayToSession(s, open)
	if err != nil {
		return err
	}
	return c.start(launch.Joining(way))
}

func (c *command) attachToLaunch(finder attach.Finder) error {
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
func (c *command) findLaunch(word, subcommand string) (finder attach.Finder, err error) {
	given := strings.TrimPrefix(word, host.WindowPrefix)
	finder = attach.Finder{
		Planner: c.machine.Planner(), Resolver: c.machine.Resolver,
		Last: c.last, Force: c.order.Force,
	}
	for _, everywhere := range []bool{false, true} {
		finder.Others = c.records(everywhere)
		finder.Record, err = records.Find(finder.Others, given, subcommand)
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
