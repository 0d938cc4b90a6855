package monitor

import (
	"context"
	"slices"
	"time"

	"ompkit/internal/conversation"
	"ompkit/internal/session"
	"ompkit/internal/session/event"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/render"
	"ompkit/internal/ui/transcript"
)

// peek is the latest events of the focused session. They are dropped when the focus moves on.
type peek struct {
	// address and revision are those of the session as it was when its reading began.
	address  string
	revision int64

	events []event.Event
	fault  error
	isRead bool
	// job is set while a reading is under way, and only that job may use reader.
	job    context.CancelFunc
	reader conversation.Reader
}

// forget is for a new visit, before which the job has ended.
func (k *peek) forget() { *k = peek{} }

// peekAtFocused starts the reading that the screen lacks, unless one is under way.
func (m *Monitor) peekAtFocused() {
	k := &m.peek
	var wanted *session.Session
	if focused := m.focused(); m.Peek && focused != nil && focused.Path != "" {
		wanted = focused.Session
	}
	if wanted == nil || wanted.Address() != k.address {
		if k.job != nil {
			k.job()
		}
		*k = peek{job: k.job, reader: k.reader}
	}
	if !m.Peek {
		k.reader = nil // It holds a listing of all the sessions.
	}
	if wanted == nil || k.job != nil || wanted.Address() == k.address && wanted.Revision == k.revision {
		return
	}

	ctx, stop := context.WithCancel(m.jobs.Context)
	k.address = wanted.Address()
	k.revision = wanted.Revision
	k.job = stop
	reader := k.reader
	m.jobs.Start(func() func() {
		events, used, err := m.latest(ctx, reader, wanted)
		return func() {
			k.job = nil
			k.reader = used
			if ctx.Err() == nil {
				k.events = events
				k.fault = err
				k.isRead = true
			}
			stop()
		}
	})
}

// latest returns a session's last events, and a reader that can serve again. It runs in the background.
func (m *Monitor) latest(ctx context.Context, reader conversation.Reader, s *session.Session) (
	events []event.Event, _ conversation.Reader, _ error,
) {
	if reader == nil {
		listing, err := m.Machine.List()
		if err != nil {
			return nil, nil, err
		}
		reader = listing.Reader
	}
	const maxBytes, maxEvents = 1 << 20, 40
	options := conversation.Options{LastBytes: maxBytes, SkipDamaged: true, AwaitNewline: true}
	for batch, err := range conversation.Events(ctx, reader, s, options) {
		if err != nil {
			return nil, nil, err // The reader may be too old to know all of the session's files.
		}
		events = append(events, batch.Events...)
		events = slices.Clone(events[max(len(events)-maxEvents, 0):])
	}
	return events, reader, nil
}

// peekLines returns as many of the last lines as fit.
func (m *Monitor) peekLines(width, height int) (lines []string) {
	focused := m.focused()
	faint := func(text string) []string { return []string{m.paint(printable.Clip(text, width), render.Faint)} }
	switch {
	case focused == nil:
		return nil
	case focused.Path == "":
		return faint(nothingToRead(focused))
	case m.peek.fault != nil:
		return faint("cannot be read: " + exit.From(m.peek.fault).Message)
	case !m.peek.isRead:
		return faint("reading…")
	}
	shown := transcript.Transcript{Layout: transcript.Layout{
		Width: width, Colour: m.Colour, Location: time.Local, BreakCode: true, Dir: focused.Cwd,
	}}
	for _, e := range m.peek.events {
		shown.Render(e, func(line string) { lines = append(lines, line) })
	}
	return lines[max(len(lines)-height, 0):]
}
