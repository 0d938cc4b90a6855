package main

import (
	"context"
	"time"

	"ompkit/internal/cli"
	"ompkit/internal/event"
	"ompkit/internal/render"
	"ompkit/internal/session"
	"ompkit/internal/transcript"
)

// print writes a session's events until the tail ends.
func (c *command) print(s *session.Session) error {
	t, err := c.opener.Open(s, c.options)
	if err != nil {
		return err
	}
	defer t.Close()
	write := c.writeJSON
	if !c.JSON() {
		write = c.startText(s)
	}
	for batch, err := range t.Events(context.Background()) {
		if err != nil {
			return err
		}
		// Ended in between, a restart would repeat the batch.
		err := c.Uninterrupted(func() error {
			write(batch.Events)
			if err := c.Out.Flush(); err != nil { // which is also the error of any write
				return err
			}
			return c.cursorFile.save(batch)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *command) writeJSON(events []event.Event) {
	for i := range events {
		_ = render.JSONEvent(c.Out, &events[i])
	}
}

// startText writes a session's heading, and returns the function that writes its events.
func (c *command) startText(s *session.Session) func([]event.Event) {
	line := func(text string) {
		_, _ = c.Out.WriteString(text)
		_ = c.Out.WriteByte('\n')
	}
	text := transcript.Transcript{Layout: transcript.Layout{Unfold: c.unfold, Location: time.Local}}
	text.Width, text.Colour = cli.Screen()
	if c.printed {
		line("")
	}
	c.printed = true
	line(text.Heading(s))
	line("")
	_ = c.Out.Flush() // ahead of any message

	return func(events []event.Event) {
		text.Width, _ = cli.Screen() // the window may have been resized
		for _, e := range events {
			text.Render(e, line)
		}
	}
}
