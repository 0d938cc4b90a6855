package picker

import (
	"context"
	"sync/atomic"
	"time"

	"ompkit/internal/machine"
	"ompkit/internal/session"
	"ompkit/internal/sys/exit"
	"ompkit/internal/ui/screen"
)

// agesEvery is how often the ages are brought up to date.
const agesEvery = 20 * time.Second

// refresher is what the model shares with the job that keeps its listing current. A nil one ignores its calls.
type refresher struct {
	shown   atomic.Pointer[[]*session.Row]
	hurried chan struct{}
}

func (r *refresher) show(rows []*session.Row) {
	if r != nil {
		r.shown.Store(&rows)
	}
}

// hurry has the sessions listed again now, whether or not anything seems to have changed.
func (r *refresher) hurry() {
	if r == nil {
		return
	}
	select {
	case r.hurried <- struct{}{}:
	default:
	}
}

// sessions returns those of this machine that are on the screen.
func (r *refresher) sessions() (sessions []*session.Session) {
	for _, row := range *r.shown.Load() {
		if row.Far == nil {
			sessions = append(sessions, row.Session)
		}
	}
	return sessions
}

// keepCurrent starts the job that lists the sessions again whenever they have changed.
func (p *Picker) keepCurrent() {
	r := &refresher{hurried: make(chan struct{}, 1)}
	r.show(nil)
	p.refresher = r
	jobs := p.jobs
	listing := p.list.listing
	jobs.Go(func() {
		for listing != nil {
			listing = p.awaitNext(jobs, r, listing)
		}
	})
}

// awaitNext posts and returns the listing that follows one, or returns nil when the visit ends.
// It runs in the background.
func (p *Picker) awaitNext(jobs *screen.Jobs, r *refresher, shown *machine.Listing) *machine.Listing {
	ctx, stopWatching := context.WithCancel(jobs.Context)
	defer stopWatching()
	outdated := shown.Watch(ctx)
	look := time.NewTicker(machine.LookEvery)
	defer look.Stop()
	ages := time.NewTicker(agesEvery)
	defer ages.Stop()
	superseded := shown.Superseded
	for isDue := false; ; {
		select {
		case <-ctx.Done():
			return nil
		case <-ages.C:
			jobs.Post(func() { p.Render.Now = p.now() })
		case <-r.hurried:
			isDue = true
		case <-superseded:
			superseded = nil
			isDue = true
		case <-look.C:
			isDue = isDue || outdated(r.sessions())
		}
		if !isDue {
			continue
		}
		fresh, err := p.List()
		if err == nil {
			jobs.Post(func() { p.Refresh(fresh) })
			return fresh
		}
		jobs.Post(func() { p.refreshFault = "the list is out of date: " + exit.From(err).Message })
	}
}

// Refresh takes in a listing that has been read while the list is open.
func (p *Picker) Refresh(fresh *machine.Listing) {
	p.Render.Now = p.now()
	p.refreshFault = ""
	p.search.failed = nil
	p.SetListing(fresh)
}
