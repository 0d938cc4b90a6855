package records

import (
	"errors"
	"slices"

	"ompkit/internal/session"
)

// Listed is a record with what only its own machine can tell about it.
type Listed struct {
	Record
	State State `json:"state"`
	// Machine is "" for this one.
	Machine string `json:"machine,omitzero"`
	// Title is that of the launch's session. It is nil if there is none, or if no title was asked for.
	Title *string `json:"title,omitzero"`
}

// Listed returns the record with how its launch stands now.
func (r *Record) Listed() Listed { return Listed{Record: *r, State: r.State()} }

// Check returns what is wrong with a launch that another machine has told of.
func (l *Listed) Check() error {
	if !slices.Contains([]State{Running, Ended, Died, Unknown}, l.State) {
		return errors.New("its state is not known")
	}
	return l.check(l.ID)
}

// LatestOfEach returns launches that are newest first, without the earlier launches of any session.
// A launch that is still running stays, since it can be attached to.
func LatestOfEach(all []Listed) (latest []Listed) {
	seen := map[session.Key]bool{}
	for _, l := range all {
		key := l.Key()
		key.Machine = l.Machine
		if l.HostSessionID == "" || !seen[key] || l.State == Running {
			latest = append(latest, l)
		}
		seen[key] = true
	}
	return latest
}
