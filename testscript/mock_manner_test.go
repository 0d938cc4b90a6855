//go:build realagents

package testscript

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"

	"ompkit/internal/testkit"
)

// manner is how the mock treats a turn. It always answers a side request, such as for a title.
type manner string

const (
	answers manner = "answers"
	// stalls sends nothing until the manner changes, and then treats the turn in the new one.
	stalls manner = "stalls"
	// trails sends the first words, and the rest when the manner changes.
	trails manner = "trails"
	// proposes answers with a plan, in the form that Codex asks the user about.
	proposes manner = "proposes"
	// rejects is HTTP 400, which no agent retries.
	rejects manner = "rejects"
	// limits is HTTP 429.
	limits manner = "limits"
)

var manners = []manner{answers, stalls, trails, proposes, rejects, limits}

const proposedPlan = "<proposed_plan>\n1. Mind the " + testkit.Canary + ".\n</proposed_plan>"

// spell is the time for which one manner lasts.
type spell struct {
	manner manner
	// turns is how many requests for a turn have come in it.
	turns int
	over  chan struct{}
}

// director lets a script change the mock's manner while an agent runs.
type director struct {
	mu      sync.Mutex
	current spell
}

func (d *director) set(next manner) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.current.over != nil {
		close(d.current.over)
	}
	d.current = spell{manner: next, over: make(chan struct{})}
}

// admit holds a turn for as long as the mock stalls, and returns the spell in which it is to be treated.
func (d *director) admit(request context.Context) spell {
	for {
		now := d.count()
		if now.manner != stalls {
			return now
		}
		now.outlast(request)
		if request.Err() != nil {
			return now
		}
	}
}

// count enters a turn in the current spell, and returns that.
func (d *director) count() spell {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.current.turns++
	return d.current
}

func (d *director) turns() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.current.turns
}

// outlast returns when the spell is over or the agent has hung up.
func (s spell) outlast(request context.Context) {
	select {
	case <-s.over:
	case <-request.Done():
	}
}

// refuse sends the error of a manner that is one. Both APIs have its type and message in the same place.
func refuse(w http.ResponseWriter, how manner, isOpenAI bool) {
	status := http.StatusBadRequest
	kind := "invalid_request_error"
	if how == limits {
		status = http.StatusTooManyRequests
		kind = "rate_limit_error"
	}
	if how == limits && isOpenAI {
		kind = "usage_limit_reached"
	}
	// A provider's message may quote the request, so it is conversation too.
	body := object{"type": "error", "error": object{"type": kind, "message": "No " + testkit.Canary + " here."}}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The agent may have hung up.
}

// model directs the mock.
//
//	model MANNER     treat turns that way from now on, and let go of those that are held
//	model asked N    wait until that many requests for a turn have come since
func cmdModel(ts *testscript.TestScript, neg bool, args []string) {
	direction := &mockOf(ts).director
	if !neg && len(args) == 1 && slices.Contains(manners, manner(args[0])) {
		direction.set(manner(args[0]))
		return
	}
	usage(ts, !neg && len(args) == 2 && args[0] == "asked", "model manner | model asked n")
	wanted := number(ts, args[1])
	if !testkit.Await(patience, func() bool { return direction.turns() >= wanted }) {
		ts.Fatalf("the mock was asked %d times", direction.turns())
	}
}
