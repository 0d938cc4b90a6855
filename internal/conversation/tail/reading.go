package tail

import (
	"errors"
	"fmt"
	"sync"

	"ompkit/internal/session/event"
	"ompkit/internal/sys/exit"
)

// reading is the progress through one file.
type reading struct {
	file   *file
	framer *framer
	lines  func() int // before the framer's start; counted only if a message needs it

	at      Cursor
	started bool // at names a record
	again   bool // and that record comes next, as some of its events may be due

	// notice is an event of the tail's own, which goes out ahead of the next record's.
	notice *event.Event
}

// begin starts to read a part of the history: after a cursor that fits it, or else from its start.
func (t *Tail) begin(part int, after *Cursor) {
	f := t.history[part]
	r := &reading{file: f, started: after != nil, again: after != nil}
	if after != nil {
		r.at = *after
	}
	r.at.session, r.at.root = hashSession(t.source.Adapter.Name, t.source.ID), hashRoot(t.source.Roots[0])
	r.at.name, r.at.inode = hashName(f.entry), f.inode
	start := int64(r.at.offset)
	r.framer, r.lines = newFramer(f, start), sync.OnceValue(func() int { return countLines(f.content(), start) })
	t.part, t.reading, t.seen = part, r, nil
}

// deliver returns the events that are due of some records, up to the first that stops the tail.
func (t *Tail) deliver(records []record) (due []event.Event, err error) {
	r := t.reading
	add := func(e event.Event) {
		e.Agent, e.Session, e.Cursor = t.source.Adapter.Name, t.source.ID, r.at.String()
		due = append(due, e)
	}
	for i := range records {
		next := &records[i]
		again := r.again
		r.again = false
		switch {
		case again && next.hash != r.at.hash:
			return due, errOverwritten
		case next.foreign:
			return due, exit.Errorf(exit.Changed, "%s: another session begins here", r.locate(next.frame))
		case next.err != nil:
			return due, exit.From(next.err).Hint("on the record at %s", r.locate(next.frame)).
				Hint("make that record an example, and omp-tail --check-adapter will say more")
		case again && r.at.delivered == r.at.of:
			continue
		case again && r.at.of != uint64(len(next.events)):
			return due, errors.New("the record that the cursor is in has other events now")
		case next.damage != nil && !t.options.SkipDamaged:
			return due, r.damaged(next.frame, next.damage)
		case next.damage != nil:
			next.events[0].Text = fmt.Sprintf("the record at line %d, offset %d, %v", r.line(next.frame), next.offset, next.damage)
		}

		if !again {
			r.at.advance(next)
			r.started = true
		}
		if r.notice != nil {
			add(*r.notice)
			r.notice = nil
		}
		for _, e := range next.events[r.at.delivered:] {
			r.at.delivered++
			add(e)
		}
	}
	return due, nil
}

func (r *reading) line(f frame) int { return r.lines() + f.line + 1 }

func (r *reading) locate(f frame) string {
	return fmt.Sprintf("%s:%d (offset %d)", r.file.entry, r.line(f), f.offset)
}

func (r *reading) damaged(f frame, damage error) error {
	return exit.Errorf(exit.Changed, "%s: the record at line %d, offset %d, %v", r.file.entry, r.line(f), f.offset, damage).Hint(skipHint)
}

const skipHint = "--skip-damaged marks the gap and goes on"
