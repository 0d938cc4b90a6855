package together

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"ompkit/internal/board"
	"ompkit/internal/machine"
	"ompkit/internal/remote"
	"ompkit/internal/remote/link"
	"ompkit/internal/remote/protocol"
	"ompkit/internal/resolve"
	"ompkit/internal/session"
	"ompkit/internal/session/status"
	"ompkit/internal/sys/exit"
)

// mirror keeps what one other machine has told.
type mirror struct {
	peer *remote.Peer
	of   *Machine

	mu sync.Mutex
	told
}

// told is what a machine has said so far.
type told struct {
	rows []session.Row
	open []board.Entry
	// awaitsRows is set from the first question until its answer, and hasLooked once the open ones have theirs.
	awaitsRows, hasLooked bool
	// rowsFault and openFault say why the rows and the open sessions are out of date.
	rowsFault, openFault error
}

func (k *mirror) snapshot() told {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.told
}

// change also wakes whoever watches the open sessions, since that is how a screen learns who is absent.
func (k *mirror) change(how func(*told)) {
	k.mu.Lock()
	how(&k.told)
	k.mu.Unlock()
	k.of.openChanged.fire()
}

func (t told) absence(name string) (_ machine.Absence, isAbsent bool) {
	if err := cmp.Or(t.openFault, t.rowsFault); err != nil {
		fault := exit.From(err)
		parts := slices.Concat([]string{fault.Message}, fault.Hints[:min(len(fault.Hints), 1)])
		failure := link.FailureIn(err)
		isGivenUp := failure != nil && failure.IsLasting
		return machine.Absence{Name: name, Why: strings.Join(parts, "; "), IsGivenUp: isGivenUp}, true
	}
	return machine.Absence{Name: name, Why: name + ": asking…", IsAwaited: true}, t.awaitsRows || !t.hasLooked
}

// repeatsHere reports whether the peer has turned out to be this machine, whose sessions are shown already.
func (k *mirror) repeatsHere() bool { return k.of.HasHere && k.peer.IsHere() }

// worthTelling returns nil for a selector that fits nothing there, as long as it may be meant for another machine.
func (k *mirror) worthTelling(err error) error {
	if resolve.IsLeftOut(err) && (k.of.HasHere || len(k.of.mirrors) > 1) {
		return nil
	}
	return err
}

// keepRows keeps the last rows of a machine that has gone, so that a short break moves nothing on the screen.
func (k *mirror) keepRows(ctx context.Context) {
	k.change(func(t *told) { t.awaitsRows = true })
	for {
		err := k.peer.WatchRows(ctx, func(rows []session.Row) {
			k.change(func(t *told) {
				t.rows = rows
				if k.repeatsHere() {
					t.rows = nil
				}
				t.rowsFault = nil
				t.awaitsRows = false
			})
			k.of.rowsChanged.fire()
		})
		k.change(func(t *told) {
			t.rowsFault = k.worthTelling(err)
			t.awaitsRows = false
		})
		if !k.peer.AwaitRetry(ctx, err) {
			return
		}
	}
}

func (k *mirror) keepOpen(ctx context.Context) {
	for {
		err := k.peer.WatchOpen(ctx, protocol.Open{WholeRows: k.of.WholeRows}, func(open []board.Entry) bool {
			k.change(func(t *told) {
				t.open = open
				if k.repeatsHere() {
					t.open = nil
				}
				t.openFault = nil
				t.hasLooked = true
			})
			return true
		})
		k.change(func(t *told) {
			t.open = outOfSight(t.open)
			t.openFault = k.worthTelling(err)
			t.hasLooked = true
		})
		if !k.peer.AwaitRetry(ctx, err) {
			return
		}
	}
}

// outOfSight returns the open sessions of a machine that has gone. They may well be open still, in any state.
func outOfSight(open []board.Entry) []board.Entry {
	open = slices.Clone(open)
	for i := range open {
		open[i].Status = status.Status{State: status.Unknown, Reason: "no connection"}
	}
	return open
}
