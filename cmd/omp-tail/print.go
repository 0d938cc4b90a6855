package main

import (
	"cmp"
	"context"
	"slices"

	"ompkit/internal/conversation"
	"ompkit/internal/conversation/family"
	"ompkit/internal/remote"
	"ompkit/internal/session"
	"ompkit/internal/session/event"
	"ompkit/internal/sys/exit"
)

// print writes a session's events until the tail ends.
func (c *command) print(s *session.Session) error {
	reader := c.reader
	if c.subagents && s.Far == nil {
		reader = family.Reader{Reader: reader, Subagents: c.machine.Catalog().Subagents}
	}
	t, err := remote.Reader{Reader: reader, Group: c.machines, Subagents: c.subagents}.Open(s, c.options)
	if err != nil {
		return err
	}
	defer t.Close()
	out := c.startOutput(s)
	defer out.end()
	for batch, err := range t.Events(context.Background()) {
		if err != nil {
			return err
		}
		if batch.Interrupted != nil {
			c.Say("%v; reconnecting", batch.Interrupted)
		}
		if err := c.deliver(batch, out.write); err != nil {
			return err
		}
	}
	return exit.Quietly(c.subagentFaults())
}

// deliver writes a batch. For a cursor file it writes an event at a time, so that
// whenever a signal comes, and however slow the reader, it is known how far it got.
func (c *command) deliver(batch conversation.Batch, write func([]event.Event)) error {
	if c.cursorFile == nil {
		write(batch.Events)
		return c.Out.Flush() // The flush also reports the error of any write.
	}
	for one := range slices.Chunk(batch.Events, 1) {
		err := c.Uninterrupted(func() error {
			write(one)
			if err := c.Out.Flush(); err != nil {
				return err
			}
			c.cursorFile.reach(one[0].Cursor)
			return nil
		})
		if err != nil {
			return cmp.Or(c.cursorFile.save(), err)
		}
	}
	c.cursorFile.start(batch.Cursor)
	return c.Uninterrupted(c.cursorFile.save)
}
