package main

import (
	"time"

	"ompkit/internal/cli"
	"ompkit/internal/conversation/family"
	"ompkit/internal/machine/local/reading"
	"ompkit/internal/session"
	"ompkit/internal/session/event"
	"ompkit/internal/ui/document"
	"ompkit/internal/ui/transcript"
	"ompkit/internal/wire"
)

// output writes one session's events in the chosen format. The next flush reports any error.
type output struct {
	write func([]event.Event)
	// end writes whatever has been held back.
	end func()
}

// startOutput writes a session's heading, if the format has one.
func (c *command) startOutput(s *session.Session) output {
	switch {
	case c.JSON():
		return output{write: c.writeJSON, end: func() {}}
	case c.Format() == markdown:
		return c.startDocument(s)
	}
	return output{write: c.startText(s), end: func() {}}
}

func (c *command) writeJSON(events []event.Event) {
	for i := range events {
		_ = wire.JSONEvent(c.Out, &events[i])
	}
}

func (c *command) subagentNames(s *session.Session) func(*event.Event) string {
	if s.Far != nil {
		return family.Names(func() []*session.Session { return c.machines.Peer(s.Machine()).Subagents(s) })
	}
	return family.Names(func() []*session.Session { return reading.Subagents(c.machine, s) })
}

func (c *command) startDocument(s *session.Session) output {
	doc := &document.Document{
		Unfold:       c.unfold,
		Location:     time.Local,
		Dir:          s.Cwd,
		Home:         c.machine.Env.Home,
		SubagentName: c.subagentNames(s),
	}
	if s.Far != nil {
		doc.Home = s.Far.Home
	}
	doc.Heading(s, c.Out)
	write := func(events []event.Event) {
		for _, e := range events {
			doc.Render(e, c.Out)
		}
	}
	return output{write: write, end: func() { doc.Close(c.Out) }}
}

// startText writes a session's heading, and returns the function that writes its events.
func (c *command) startText(s *session.Session) func([]event.Event) {
	line := func(text string) {
		_, _ = c.Out.WriteString(text)
		_ = c.Out.WriteByte('\n')
	}
	layout := transcript.Layout{Unfold: c.unfold, Location: time.Local, Dir: s.Cwd, SubagentName: c.subagentNames(s)}
	text := transcript.Transcript{Layout: layout}
	text.Width, text.Colour = cli.Screen()
	if c.printed {
		line("")
	}
	c.printed = true
	line(text.Heading(s))
	line("")
	_ = c.Out.Flush() // The heading goes ahead of any message.

	return func(events []event.Event) {
		text.Width, _ = cli.Screen() // The window may have been resized.
		for _, e := range events {
			text.Render(e, line)
		}
	}
}
