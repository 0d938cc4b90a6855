package picker

import (
	"maps"

	"ompkit/internal/board"
	"ompkit/internal/machine"
	"ompkit/internal/session"
	"ompkit/internal/ui/render"
)

// watchOpen starts the job that keeps the states current, and has the sessions listed again when one starts or ends.
func (p *Picker) watchOpen() {
	jobs := p.jobs
	refresher := p.refresher
	before := map[string]bool{}
	for _, row := range p.list.listing.Rows {
		if row.Running == session.Yes {
			before[row.Address()] = true
		}
	}
	jobs.Go(func() {
		for entries := range p.WatchOpen(jobs.Context) {
			absent := p.Absent()
			jobs.Post(func() {
				p.Render.Open = entries
				p.takeAbsent(absent)
			})
			now := board.Addresses(entries)
			if !maps.Equal(before, now) {
				refresher.hurry()
			}
			before = now
		}
	})
}

// takeAbsent has whatever failed for want of a machine read again, once one has come back.
func (p *Picker) takeAbsent(absent []machine.Absence) {
	if len(absent) < len(p.absent) {
		p.peeks.clear()
		p.search.failed = nil
		p.search.linesOf = version{}
		p.list.isStale = true
	}
	p.absent = absent
}

// FocusedOpen returns what is known of the focused session if that is open and Enter is not to choose it, or nil.
func (p *Picker) FocusedOpen() *board.Entry {
	focused := p.list.focusedSession()
	if focused == nil || p.Joins == nil {
		return nil
	}
	if open := board.On(p.Render.Open, focused); open != nil && p.Joins(focused) {
		return open
	}
	return nil
}

func (p *Picker) enterAction() Action {
	if open := p.FocusedOpen(); open != nil && open.CanBeJoined() {
		return Join
	}
	return Choose
}

// enterLabel says what Enter will do.
func (p *Picker) enterLabel() string {
	open := p.FocusedOpen()
	switch {
	case p.list.focusedSession() == nil:
		return "nothing, as no session is shown"
	case open == nil:
		return p.EnterLabel(p.list.focusedSession())
	case open.CanBeJoined():
		return render.Joining(open)
	}
	return "choose what to do; it is " + open.Whereabouts()
}
