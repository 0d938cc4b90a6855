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
	sieves  map[string]*sieve // by provider
}

// New returns a search. It is not safe for concurrent use.
func New(reader conversation.Reader, adapters []*adapter.Adapter, pattern *Pattern) *Search {
	s := &Search{pattern: pattern, reader: reader, sieves: map[string]*sieve{}}
	for _, spec := range adapters {
		if spec.Builtin { // another may put a word together from pieces
			s.sieves[spec.Name] = newSieve(pattern.tree, spec.Program.Text)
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
		var next atomic.Int64
		var readers sync.WaitGroup
		defer readers.Wait()
		defer next.Store(int64(len(sessions)))
		const maxReaders = 8
		for range min(runtime.GOMAXPROCS(0), maxReaders) {
			readers.Go(func() {
				buffer, scratch := make([]byte, 256<<10), new([]byte)
				for i := next.Add(1) - 1; i < int64(len(sessions)); i = next.Add(1) - 1 {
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
	sieve := s.sieves[of.Agent]
	if !canScan || sieve == nil {
		return true
	}
	return scanner.MayHave(of, func(records []byte) bool { return sieve.passes(records, scratch) }, buffer)
}

// Events yields a session's matching events. Damage is an error, after which it goes on if it can.
func (s *Search) Events(ctx context.Context, of *session.Session) iter.Seq2[*event.Event, error] {
	options := conversation.Options{SkipDamaged: true}
	if sieve := s.sieves[of.Agent]; sieve != nil {
		options.Wanted = func(record []byte) bool { return sieve.passes(record, new([]byte)) }
	}
	return func(yield func(*event.Event, error) bool) {
		damaged := false
		for batch, err := range conversation.Events(ctx, s.reader, of, options) {
			for i := range batch.Events {
				e, more := &batch.Events[i], true
				if e.Type == event.Damaged && !damaged { // once is enough for a file
					damaged, more = true, yield(nil, exit.Errorf(exit.Changed, "%s: %s", of.Path, strings.TrimPrefix(e.Text, of.Path+": ")))
				} else if s.pattern.Matches(e) {
					more = yield(e, nil)
				}
				if !more {
					return
				}
			}
			if err != nil {
				yield(nil, err)
			}
		}
	}
}

// Hits returns the sessions that have a match. It tells of each fault, and of how many are done.
func (s *Search) Hits(sessions []*session.Session, fault func(error), progress func(done int)) (hits []*session.Session) {
	for i, candidate := range s.Candidates(sessions) {
		if progress(i); !candidate {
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
