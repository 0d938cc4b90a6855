package search

import (
	"context"
	"iter"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"ompkit/internal/adapter"
	"ompkit/internal/conversation"
	"ompkit/internal/session"
	"ompkit/internal/session/event"
	"ompkit/internal/sys/exit"
)

// Query is what a search looks for: a Pattern in what was said, or the edits to a Path.
type Query interface {
	// pick reports whether a session's event is wanted. It may take out of the event what is not.
	pick(of *session.Session, e *event.Event) bool
	// prefilter returns the prefilter for an adapter's records, which may be nil.
	prefilter(spec *adapter.Adapter) *prefilter
	// reach says how much of a session its prefilter can rule out.
	reach(of *session.Session) reach
}

// reach is how much a prefilter can rule out.
type reach int

const (
	nothing    reach = iota
	wholeFiles       // A file can be ruled out, but a record in another cannot.
	singleRecords
)

// Search is one query, put to the sessions of one reader.
type Search struct {
	// Subagents returns the sub-agents whose events count as a session's own. It may be nil.
	Subagents func(*session.Session) []*session.Session

	query  Query
	reader conversation.Reader
	// prefilters holds a prefilter by the name of each agent that can have one.
	prefilters map[string]*prefilter
}

// New returns a search. It is not safe for concurrent use.
func New(reader conversation.Reader, adapters []*adapter.Adapter, query Query) *Search {
	s := &Search{query: query, reader: reader, prefilters: map[string]*prefilter{}}
	for _, spec := range adapters {
		// A user's adapter may put a word together from pieces, so none of its records can be ruled out.
		if spec.Builtin {
			s.prefilters[spec.Name] = query.prefilter(spec)
		}
	}
	return s
}

// Candidates yields in order the index of each session, and those
// of it and its sub-agents that could have a match. Other cores read ahead.
func (s *Search) Candidates(sessions []*session.Session) iter.Seq2[int, []*session.Session] {
	return func(yield func(int, []*session.Session) bool) {
		answers := make([]chan []*session.Session, len(sessions))
		for i := range answers {
			answers[i] = make(chan []*session.Session, 1)
		}
		var next atomic.Int64 // This is the index of the first session that no reader has taken.
		var readers sync.WaitGroup
		defer readers.Wait()
		defer next.Store(int64(len(sessions))) // If the caller stops early, this leaves the readers no more to take.
		const maxReaders = 8
		for range min(runtime.GOMAXPROCS(0), maxReaders) {
			readers.Go(func() {
				buffer := make([]byte, 256<<10)
				scratch := new([]byte)
				for {
					i := next.Add(1) - 1
					if i >= int64(len(sessions)) {
						return
					}
					cannotMatch := func(member *session.Session) bool { return !s.mayMatch(member, buffer, scratch) }
					answers[i] <- slices.DeleteFunc(s.family(sessions[i]), cannotMatch)
				}
			})
		}
		for i, answer := range answers {
			if !yield(i, <-answer) {
				return
			}
		}
	}
}

// family returns a session and the sub-agents that are searched with it.
func (s *Search) family(head *session.Session) []*session.Session {
	if s.Subagents == nil {
		return []*session.Session{head}
	}
	return append([]*session.Session{head}, s.Subagents(head)...)
}

// mayMatch reports whether a session has to be decoded.
func (s *Search) mayMatch(of *session.Session, buffer []byte, scratch *[]byte) bool {
	scanner, canScan := s.reader.(conversation.Scanner)
	filter := s.prefilters[of.Agent]
	if !canScan || filter == nil || s.query.reach(of) == nothing {
		return true
	}
	return scanner.MayHave(of, func(records []byte) bool { return filter.passes(records, scratch) }, buffer)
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
	if filter := s.prefilters[of.Agent]; filter != nil && s.query.reach(of) == singleRecords {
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

// Hits returns the sessions that have a match. It calls fault with each error,
// and calls progress before each session with the number of those that are done.
func (s *Search) Hits(sessions []*session.Session, fault func(error), progress func(done int)) []*session.Session {
	var hits []*session.Session
	for i, candidates := range s.Candidates(sessions) {
		progress(i)
		for _, err := range s.Events(context.Background(), sessions[i], candidates) {
			if err == nil {
				hits = append(hits, sessions[i])
				break
			}
			fault(err)
		}
	}
	return hits
}
