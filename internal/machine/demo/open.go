package demo

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"time"

	"ompkit/internal/board"
	"ompkit/internal/session"
	"ompkit/internal/session/status"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/process"
	"ompkit/internal/sys/tmux"
)

// step is what an open sample is doing for one beat of the demo.
type step struct {
	state  status.State
	reason string
}

var (
	working = step{status.Working, ""}
	idle    = step{status.Idle, ""}
)

// openSamples are the sessions that are open, which go round and round their steps. They are none
// of the history's samples, so that Enter on any of those still shows what a resume would run.
var openSamples = []struct {
	sample
	window int
	steps  []step
}{{
	sample{"claude", "", "3f6d81c2-94be-4a07-b2c5-60d8a1e7f934",
		"Migrate the orders table", "src/shop", "orders", 0, "Split the address out of the orders table."},
	4, []step{{status.Waiting, status.AwaitsPermission}, {status.Working, "Bash"}, working, idle, working},
}, {
	sample{"codex", "", "01a2ca71-08d3-7e52-a6f1-4b97c3d2e815",
		"Speed up the product search", "src/shop-search", "search", 0, "Make the product search twice as fast."},
	0, []step{{status.Calling, "exec_command"}, {status.Calling, "exec_command"}, working, working, idle},
}, {
	sample{"omp", "work", "01a2ca70-5c1e-7b94-8d20-f3a6e81b07c9",
		"Renew the TLS certificates", "src/infra", "", 0, "Renew the certificates that expire this month."},
	2, []step{working, {status.Calling, "bash"}, {status.Waiting, "question"}, working, {status.Failed, "rate limit"}},
}}

// WatchOpen moves the open samples on by a step every few seconds.
func (d *Demo) WatchOpen(ctx context.Context) iter.Seq[[]board.Entry] {
	const beat = 3 * time.Second
	return func(yield func([]board.Entry) bool) {
		for {
			beats := time.Since(d.began) / beat
			since := d.began.Add(beats * beat)
			if !yield(d.OpenAt(int(beats), since)) {
				return
			}
			select {
			case <-ctx.Done():
				return
			case <-time.After(time.Until(since.Add(beat))):
			}
		}
	}
}

// OpenAt returns the open samples as they are in some beat, which began at a time.
func (d *Demo) OpenAt(beat int, since time.Time) (entries []board.Entry) {
	for i, open := range openSamples {
		now := open.steps[beat%len(open.steps)]
		s := open.session(open.root(d.planner.Roots), d.Now)
		s.ShortID = s.ID[len(s.ID)-8:]
		s.Running = session.Yes
		e := board.Entry{
			Row:      session.NewRow(s, place(open.dir), d.here),
			Status:   status.Status{State: now.state, Reason: now.reason, Since: since},
			Process:  process.Info{PID: 4100 + i},
			InDaemon: open.window == 0,
		}
		if open.window > 0 {
			id := fmt.Sprint("%", open.window)
			e.Pane = &tmux.Pane{Socket: Home + "/tmux", ID: id, Label: fmt.Sprint("main:", open.window)}
		}
		entries = append(entries, e)
	}
	slices.SortStableFunc(entries, func(a, b board.Entry) int { return status.Compare(a.Status, b.Status) })
	return entries
}

// WayTo returns the command for a pane that does not exist.
func (*Demo) WayTo(e *board.Entry) (child.Command, error) { return e.Pane.Visit(), nil }
