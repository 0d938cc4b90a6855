package search

import (
	"bytes"
	"context"
	"io"
	"iter"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"ompkit/internal/adapter"
	"ompkit/internal/conversation"
	"ompkit/internal/conversation/tail"
	"ompkit/internal/session"
	"ompkit/internal/session/event"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
	"ompkit/internal/toolkit"
)

// Search is one pattern, looked for in the sessions of one kit.
type Search struct {
	pattern *Pattern
	opener  *conversation.Opener
	sieves  map[string]*sieve // by provider
}

// New returns a search. It is not safe for concurrent use.
func New(kit *toolkit.Kit, pattern *Pattern) *Search {
	s := &Search{pattern: pattern, opener: &conversation.Opener{Kit: kit}, sieves: map[string]*sieve{}}
	for name, agent := range kit.Agents {
		if spec := agent.Adapter(); spec.Builtin { // another may put a word together from pieces
			s.sieves[name] = newSieve(pattern.tree, spec.Program.Text)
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

// mayMatch sieves a session's file. Whatever is out of the ordinary is left to the tail.
func (s *Search) mayMatch(of *session.Session, buffer []byte, scratch *[]byte) bool {
	sieve := s.sieves[of.Agent]
	if sieve == nil || adapter.Compression(of.Entry) != "" {
		return true
	}
	file, _, err := files.Open(of.Path)
	if err != nil {
		return true
	}
	defer file.Close()
	for offset := int64(0); ; {
		n, err := file.ReadAt(buffer, offset)
		lines := buffer[:bytes.LastIndexByte(buffer[:n], '\n')+1] // a last line with no end is not a record yet
		switch {
		case err != nil && err != io.EOF, offset == 0 && s.mayContinue(of, lines), sieve.passes(lines, scratch):
			return true
		case err != nil:
			return false
		case len(lines) == 0: // a record longer than the buffer
			return true
		}
		offset += int64(len(lines))
	}
}

// mayContinue reports whether a file that begins with some lines may have its earlier history in another.
func (s *Search) mayContinue(of *session.Session, lines []byte) bool {
	for _, source := range s.opener.Kit.Agents[of.Agent].Adapter().Tail.Base {
		head := lines
		if source.In == adapter.First {
			head, _, _ = bytes.Cut(lines, []byte("\n"))
		}
		// A file that names no base lacks some key on the way to one.
		has := true
		for key := range strings.SplitSeq(source.Path, ".") {
			has = has && bytes.Contains(head, []byte(key))
		}
		if has {
			return true
		}
	}
	return false
}

// Events yields a session's matching events. Damage is an error, after which it goes on if it can.
func (s *Search) Events(ctx context.Context, of *session.Session) iter.Seq2[*event.Event, error] {
	options := tail.Options{SkipDamaged: true}
	if sieve := s.sieves[of.Agent]; sieve != nil {
		options.Wanted = func(record []byte) bool { return sieve.passes(record, new([]byte)) }
	}
	return func(yield func(*event.Event, error) bool) {
		damaged := false
		for batch, err := range s.opener.Events(ctx, of, options) {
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
