package tail

import (
	"fmt"
	"sync"

	"ompkit/internal/session/event"
	"ompkit/internal/sys/exit"
)

const skipHint = "--skip-damaged marks the gap and goes on"

// progress is how far the tail has come in one file.
type progress struct {
	file   *file
	framer *framer
	// linesBefore returns how many lines precede the framer's start. They are counted only if a message needs it.
	linesBefore func() int

	// at is the place after the last event that was delivered.
	at Cursor
	// started says that at names a record.
	started bool
	// resuming says that the next record is the one that at names. It is
	// read again because some of its events may not have been delivered.
	resuming bool

	// notice is an event of the tail's own, which goes out ahead of the next record's.
	notice *event.Event
}

// begin starts to read a part of the history: after a cursor that fits it, or else from its start.
func (t *Tail) begin(part int, after *Cursor) {
	f := t.history[part]
	p := &progress{file: f}
	if after != nil {
		p.at = *after
		p.started = true
		p.resuming = true
	}
	p.at.session = hashSession(t.source.Adapter.Name, t.source.ID)
	p.at.root = hashRoot(t.source.Roots[0])
	p.at.name = t.source.hashName(f.entry)
	p.at.inode = f.inode

	start := int64(p.at.offset)
	p.framer = newFramer(f, start)
	p.framer.takesUnfinished = t.takesUnfinished()
	if f.repeats == nil {
		f.repeats = newRepeats(t.source.Adapter.Tail.RecordID, start)
	}
	p.linesBefore = sync.OnceValue(func() int { return countLines(f.content(), start) })

	t.part = part
	t.progress = p
	t.seen = nil
}

// deliver returns those events of some records that have not been delivered yet, and moves the cursor past
// them. If a record stops the tail, it returns the events ahead of that record together with the error.
func (t *Tail) deliver(records []record) (due []event.Event, err error) {
	p := t.progress
	add := func(e event.Event) {
		e.Agent = t.source.Adapter.Name
		e.Session = t.source.ID
		e.Cursor = p.at.String()
		if e.Usage != nil && p.file.id != t.source.FileID {
			e.Usage.Inherited = true
		}
		if e.SubagentLink != "" && e.Subagent == "" {
			e.Subagent = t.source.SubagentID(e.SubagentLink)
		}
		due = append(due, e)
	}
	for i := range records {
		next := &records[i]
		resuming := p.resuming
		p.resuming = false
		switch {
		case resuming && !p.at.names(next):
			return due, errOverwritten
		case next.foreign:
			return due, exit.Errorf(exit.Changed, "%s: another session begins here", p.locate(next.frame))
		case next.adapterErr != nil:
			return due, exit.From(next.adapterErr).
				Hint("on the record at %s", p.locate(next.frame)).
				Hint("make that record an example, and omp-tail --check-adapter will say more")
		}

		if resuming {
			p.file.repeats.note(next.id, next.offset)
			p.at.reenter(next)
			if p.at.delivered == p.at.total {
				continue
			}
		}
		if next.damage != nil {
			if !t.options.SkipDamaged {
				return due, p.damaged(next.frame, next.damage)
			}
			next.events[0].Text = p.describeDamage(next.frame, next.damage)
		}
		if !resuming {
			if err := p.enter(next); err != nil {
				return due, err
			}
		}
		if p.notice != nil {
			add(*p.notice)
			p.notice = nil
		}
		for _, e := range next.events[p.at.delivered:] {
			p.at.delivered++
			add(e)
		}
	}
	return due, nil
}

// enter moves the cursor to the start of the next record, which loses its events if it repeats an earlier one.
func (p *progress) enter(next *record) error {
	repeated, err := p.file.repeats.isRepeat(p.file, next)
	if err != nil {
		return err
	}
	if repeated {
		next.events = nil
	}
	p.at.advance(next)
	p.started = true
	return nil
}

// lineNumber returns the number of a frame's line in the file, counting from 1.
func (p *progress) lineNumber(f frame) int { return p.linesBefore() + f.line + 1 }

func (p *progress) locate(f frame) string {
	return fmt.Sprintf("%s:%d (offset %d)", p.file.entry, p.lineNumber(f), f.offset)
}

func (p *progress) describeDamage(f frame, damage error) string {
	return fmt.Sprintf("the record at line %d, offset %d, %v", p.lineNumber(f), f.offset, damage)
}

// damaged returns the error with which a damaged record stops the tail.
func (p *progress) damaged(f frame, damage error) error {
	return changed(p.file.entry, p.describeDamage(f, damage)).Hint(skipHint)
}
