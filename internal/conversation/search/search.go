package search

import (
	"context"
	"iter"
	"slices"
	"strings"
	"sync"

	"ompkit/internal/adapter"
	"ompkit/internal/conversation"
	"ompkit/internal/session"
	"ompkit/internal/session/event"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/parallel"
)

// Query is what a search looks for: a Pattern or Words in what was said, or the edits to a Path.
type Query interface {
	// pick reports whether a session's event is wanted. It may take out of the event what is not.
	pick(of *session.Session, e *event.Event) bool
	// required returns the prefilters that a file of an adapter's must all pass, each in some record.
	required(spec *adapter.Adapter) []*prefilter
	// exempts reports whether a session may have a match without passing those.
	exempts(of *session.Session) bool
	// recordFilter returns the prefilter that a record must pass to be decoded, or nil.
	recordFilter(spec *adapter.Adapter) *prefilter
}

// Search is one query, put to the sessions of one reader.
type Search struct {
	// Subagents returns the sub-agents whose events count as a session's own. It may be nil.
	Subagents func(*session.Session) []*session.Session

	query  Query
	reader conversation.Reader
	// required and recordFilters hold the query's prefilters, by the name of each agent that can have them.
	required      map[string][]*prefilter
	recordFilters map[string]*prefilter
}

// New returns a search. It is safe for concurrent use.
func New(reader conversation.Reader, adapters []*adapter.Adapter, query Query) *Search {
	s := &Search{
		query: query, reader: reader, required: map[string][]*prefilter{}, recordFilters: map[string]*prefilter{},
	}
	for _, spec := range adapters {
		// Any other adapter may put a word together from pieces, so none of its records can be ruled out.
		if spec.Search != nil {
			s.required[spec.Name] = query.required(spec)
			s.recordFilters[spec.Name] = query.recordFilter(spec)
		}
	}
	return s
}

// Candidates yields in order the index of each session, and those
// of it and its sub-agents that could have a match. Other cores read ahead.
func (s *Search) Candidates(ctx context.Context, sessions []*session.Session) iter.Seq2[int, []*session.Session] {
	asTheyAre := func(_ int, candidates []*session.Session) []*session.Session { return candidates }
	return withCandidates(ctx, s, sessions, usualBatch, asTheyAre)
}

// Verdict says whether a session has a match, and what went wrong before that was known.
type Verdict struct {
	IsHit  bool
	Faults []error
}

// Verdicts yields in order the index of each session, and its verdict. It reads a session only up to its first match.
func (s *Search) Verdicts(ctx context.Context, sessions []*session.Session) iter.Seq2[int, Verdict] {
	return withCandidates(ctx, s, sessions, usualBatch, func(i int, candidates []*session.Session) (verdict Verdict) {
		for _, err := range s.Events(ctx, sessions[i], candidates) {
			if err == nil {
				verdict.IsHit = true
				break
			}
			verdict.Faults = append(verdict.Faults, err)
		}
		return verdict
	})
}

// workspace is the memory in which one core rules sessions out.
type workspace struct{ buffer, scratch []byte }

var workspaces = sync.Pool{New: func() any { return &workspace{buffer: make([]byte, 256<<10)} }}

// usualBatch is how many sessions a core takes at a time. To hand them over singly costs a twentieth of a search.
const usualBatch = 8

// withCandidates yields in order what use makes of each session's candidates. It calls that on several cores.
func withCandidates[T any](
	ctx context.Context, s *Search, sessions []*session.Session, batchSize int,
	use func(index int, candidates []*session.Session) T,
) iter.Seq2[int, T] {
	return parallel.InOrder(len(sessions), batchSize, func(i int) T {
		cannotMatch := func(member *session.Session) bool { return !s.mayMatch(ctx, member) }
		return use(i, slices.DeleteFunc(s.family(sessions[i]), cannotMatch))
	})
}

// family returns a session and the sub-agents that are searched with it.
func (s *Search) family(head *session.Session) []*session.Session {
	if s.Subagents == nil {
		return []*session.Session{head}
	}
	return append([]*session.Session{head}, s.Subagents(head)...)
}

// mayMatch reports whether a session has to be decoded. Once ctx is done, it says so without reading on.
func (s *Search) mayMatch(ctx context.Context, of *session.Session) bool {
	scanner, canScan := s.reader.(conversation.Scanner)
	unmet := slices.Clone(s.required[of.Agent])
	if !canScan || len(unmet) == 0 || s.query.exempts(of) {
		return true
	}
	space := workspaces.Get().(*workspace)
	defer workspaces.Put(space)
	meetsAll := func(records []byte) bool {
		unmet = slices.DeleteFunc(unmet, func(filter *prefilter) bool { return filter.passes(records, &space.scratch) })
		return len(unmet) == 0 || ctx.Err() != nil
	}
	return scanner.MayHave(of, meetsAll, space.buffer)
}

// Events yields the matching events of a session's candidates, and any errors between them.
func (s *Search) Events(
	ctx context.Context, head *session.Session, candidates []*session.Session,
) iter.Seq2[*event.Event, error] {
	return func(yield func(*event.Event, error) bool) {
		for _, member := range candidates {
			for e, err := range s.ownEvents(ctx, member) {
				if err == nil && member != head {
					e.By = member.SubagentName()
				}
				if !yield(e, err) {
					return
				}
			}
		}
	}
}

// ownEvents yields a session's matching events. It yields an error for the first
// damage in the session, since once is enough, and then goes on if it can.
func (s *Search) ownEvents(ctx context.Context, of *session.Session) iter.Seq2[*event.Event, error] {
	options := conversation.Options{SkipDamaged: true}
	if filter := s.recordFilters[of.Agent]; filter != nil {
		options.Wanted = filter.passesRecord
	}
	return func(yield func(*event.Event, error) bool) {
		reportedDamage := false
		for batch, err := range conversation.Events(ctx, s.reader, of, options) {
			for i := range batch.Events {
				e := &batch.Events[i]
				switch {
				case e.Type == event.Damaged && !reportedDamage:
					reportedDamage = true
					if !yield(nil, damageError(of, e)) {
						return
					}
				case s.query.pick(of, e):
					if !yield(e, nil) {
						return
					}
				}
			}
			if err != nil {
				yield(nil, err)
			}
		}
	}
}

// damageError turns an event about damage into an error that names the session's file exactly once.
func damageError(of *session.Session, e *event.Event) error {
	return exit.Errorf(exit.Changed, "%s: %s", of.Path, strings.TrimPrefix(e.Text, of.Path+": "))
}
