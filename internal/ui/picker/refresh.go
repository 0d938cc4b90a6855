package picker

import (
	"sync/atomic"
	"time"

	"ompkit/internal/machine"
	"ompkit/internal/session"
	"ompkit/internal/sys/exit"
	"ompkit/internal/ui/screen"
)

const (
	// lookEvery leaves time for a listing within the two seconds in which a change is to show.
	lookEvery = 1200 * time.Millisecond
	// agesEvery is how often the ages are brought up to date.
	agesEvery = 20 * time.Second
)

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

// sessions returns those that are on the screen.
func (r *refresher) sessions() (sessions []*session.Session) {
	for _, row := range *r.shown.Load() {
		sessions = append(sessions, row.Session)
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
		look := time.NewTicker(lookEvery)
		defer look.Stop()
		ages := time.NewTicker(agesEvery)
		defer ages.Stop()
		hasFailed := false
		for {
			select {
			case <-jobs.Context.Done():
				return
			case <-ages.C:
				jobs.Post(func() { p.Render.Now = p.now() })
			case <-r.hurried:
				listing, hasFailed = p.relist(jobs, listing)
			case <-look.C:
				if hasFailed || listing.Outdated(r.sessions()) {
					listing, hasFailed = p.relist(jobs, listing)
				}
			}
		}
	})
}

// relist posts a new listing, and returns the one that is shown from then on. It runs in the background.
func (p *Picker) relist(jobs *screen.Jobs, shown *machine.Listing) (listing *machine.Listing, failed bool) {
	fresh, err := p.List()
	if err != nil {
		jobs.Post(func() { p.refreshFault = "the list is out of date: " + exit.From(err).Message })
		return shown, true
	}
	jobs.Post(func() { p.Refresh(fresh) })
	return fresh, false
}

// Refresh takes in a listing that has been read while the list is open.
func (p *Picker) Refresh(fresh *machine.Listing) {
	p.Render.Now = p.now()
	p.refreshFault = ""
	p.SetListing(fresh)
}
