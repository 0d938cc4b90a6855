// Package survey defines the tasks that go through whole sessions, in a form that another machine can be given.
package survey

import (
	"context"
	"iter"

	"ompkit/internal/conversation/stats"
	"ompkit/internal/session"
	"ompkit/internal/session/event"
)

// Task is a search or a count. Exactly one of Grep, Words, Touched and Stats is set.
type Task struct {
	Grep       string `json:"grep,omitzero"`
	IgnoreCase bool   `json:"ignore_case,omitzero"`
	// Words are all to have been said. Such a search gives only hits.
	Words string `json:"words,omitzero"`
	// Touched are the names of one file or directory, whose edits are wanted.
	Touched []string `json:"touched,omitzero"`
	Stats   bool     `json:"stats,omitzero"`

	// OnlyHits has a search say which sessions match, and not where.
	OnlyHits    bool `json:"only_hits,omitzero"`
	Subagents   bool `json:"subagents,omitzero"`
	SkipDamaged bool `json:"skip_damaged,omitzero"`
}

// Finding is one result. Findings come in the order of their sessions. One that has only At tells of progress.
type Finding struct {
	// At is the index of the session.
	At    int          `json:"at"`
	IsHit bool         `json:"hit,omitzero"`
	Event *event.Event `json:"event,omitzero"`
	Stats *stats.Stats `json:"stats,omitzero"`
	Err   error        `json:"-"`
}

// Run goes through some sessions of one machine.
type Run func(ctx context.Context, sessions []*session.Session) iter.Seq[Finding]

// Hits returns the sessions that match. It calls fault with each error, and progress with the number that are done.
func (run Run) Hits(sessions []*session.Session, fault func(error), progress func(done int)) (hits []*session.Session) {
	for found := range run(context.Background(), sessions) {
		progress(found.At)
		switch {
		case found.Err != nil:
			fault(found.Err)
		case found.IsHit:
			hits = append(hits, sessions[found.At])
		}
	}
	return hits
}
