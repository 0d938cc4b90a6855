package main

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"ompkit/internal/cli"
	"ompkit/internal/conversation/survey"
	"ompkit/internal/remote"
	"ompkit/internal/session"
	"ompkit/internal/session/event"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/transcript"
)

// runSearch succeeds if anything matches, and every machine has been searched.
// Otherwise its status is that of the first fault, which may have hidden a match.
func (c *command) runSearch(task survey.Task) error {
	sessions, status, err := c.sessionsToSurvey()
	if err != nil {
		return err
	}
	run := c.surveyor(task)
	progress := c.Progress("searching", len(sessions))
	defer c.ClearProgress()
	fault := func(err error) {
		status = cmp.Or(status, c.Report(err))
		c.missedMachine = c.missedMachine || remote.IsUnanswered(err)
	}

	var found bool
	if c.listOnly {
		hits := run.Hits(sessions, fault, progress)
		c.ClearProgress()
		found = len(hits) > 0
		err = c.printHits(hits)
	} else {
		found, err = c.printMatches(run, sessions, fault, progress)
	}
	status = cmp.Or(status, c.subagentFaults())
	switch {
	case found && !c.missedMachine || err != nil:
		return err
	case status == exit.OK && !c.JSON() && !c.saidWhyNone:
		return exit.Errorf(exit.Failure, "no match in %s", printable.Count(len(sessions), "session"))
	}
	return exit.Quietly(cmp.Or(status, exit.Failure))
}

// printHits keeps the order in which the sessions came.
func (c *command) printHits(hits []*session.Session) error {
	if len(hits) == 0 {
		return nil
	}
	rows := make([]session.Row, len(hits))
	for i, s := range hits {
		rows[i] = c.machines.Row(s)
	}
	return c.PrintRows(cli.View(c.machine), rows)
}

func (c *command) printMatches(
	run survey.Run, sessions []*session.Session, fault func(error), progress func(int),
) (hasFound bool, _ error) {
	var out *output
	// endSession finishes the output for the session before, if that has had any.
	endSession := func() error {
		if out != nil {
			out.end()
		}
		out = nil
		return c.Out.Flush()
	}
	at := 0
	for found := range run(context.Background(), sessions) {
		if found.At != at {
			if err := endSession(); err != nil {
				return hasFound, err
			}
			at = found.At
			progress(at)
		}
		if found.Err != nil {
			_ = c.Out.Flush() // The matches go ahead of the message. The next flush reports any error.
			fault(found.Err)
		}
		if found.Event == nil {
			continue
		}
		c.ClearProgress()
		if out == nil {
			out = new(c.startMatches(sessions[at]))
			hasFound = true
		}
		out.write([]event.Event{*found.Event})
	}
	return hasFound, endSession()
}

// startMatches returns the output for a session's matches. As text, each match of a pattern takes one line,
// unless they are unfolded.
func (c *command) startMatches(s *session.Session) output {
	out := c.startOutput(s)
	if c.JSON() || c.Format() == markdown || c.unfold || c.pattern == nil {
		return out
	}
	layout := transcript.Layout{Location: time.Local}
	layout.Width, layout.Colour = cli.Screen()
	out.write = func(events []event.Event) {
		match, _ := c.pattern.Find(&events[0])
		fmt.Fprintln(c.Out, layout.Excerpt(&events[0], match))
	}
	return out
}
