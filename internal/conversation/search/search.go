package search

import (
	"context"
	"iter"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"ompkit/internal/adapter"
	"ompkit/internal/conversation"
	"ompkit/internal/session"
	"ompkit/internal/session/event"
	"ompkit/internal/sys/exit"
)

// Search is one pattern, looked for in the sessions of one reader.
type Search struct {
	pattern *Pattern
	reader  conversation.Reader
	// prefilters holds a prefilter by the name of each agent that can have one.
	prefilters map[string]*prefilter
}

// New returns a search. It is not safe for concurrent use.
func New(reader conversation.Reader, adapters []*adapter.Adapter, pattern *Pattern) *Search {
	s := &Search{pattern: pattern, reader: reader, prefilters: map[string]*prefilter{}}
	for _, spec := range adapters {
		// A user's adapter may put a word together from pieces, so none of its records can be ruled out.
		if spec.Builtin {
			s.prefilters[spec.Name] = newPrefilter(pattern.tree, spec.Program.Text)
		}
	}
	return s
}

// Candidates yields in order the index of each session, and whether it could have a match. Other cores read ahead.
func (s *Search) Candidates(sessions []*session.Session) iter.Seq2[int, bool] {
	return func(yield func(int, bool) bool) {
		answers := make([]chan bool, len(sessions))
		for i := range answers {
			answers[i] = make(chan bool, 1)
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
					answers[i] <- s.mayMatch(sessions[i], buffer, scratch)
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

// mayMatch reports whether a session has to be decoded.
func (s *Search) mayMatch(of *session.Session, buffer []byte, scratch *[]byte) bool {
	scanner, canScan := s.reader.(conversation.Scanner)
	filter := s.prefilters[of.Agent]
	if !canScan || filter == nil {
		return true
	}
	return scanner.MayHave(of, func(records []byte) bool { return filter.passes(records, scratch) }, buffer)
}

// Events yields a session's matching events. It yields an error for the first
// damage in the session, since once is enough, and then goes on if it can.
func (s *Search) Events(ctx context.Context, of *session.Session) iter.Seq2[*event.Event, error] {
	options := conversation.Options{SkipDamaged: true}
	if filter := s.prefilters[of.Agent]; filter != nil {
		options.Wanted = func(record []byte) bool { return filter.passes(record, new([]byte)) }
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
				case s.pattern.Matches(e):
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
	for i, candidate := range s.Candidates(sessions) {
		progress(i)
		if !candidate {
			continue
		}
		for _, err := range s.Events(context.Background(), sessions[i]) {
			if err == nil {
				hits = append(hits, sessions[i])
				break
			}
			fault(err)
		}
	}
	return hits
}
