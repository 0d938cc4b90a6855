// Package serve answers another machine's questions about this one, under this machine's own config and trust.
package serve

import (
	"context"
	"os"
	"slices"
	"sync"
	"time"

	"ompkit/internal/machine/local"
	"ompkit/internal/remote/link"
	"ompkit/internal/remote/protocol"
	"ompkit/internal/resolve"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/store"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/repo"
)

// Run answers on stdin and stdout until the other machine has gone.
func Run(env environ.Env, release string) error {
	greeting := protocol.Greeting{Release: release, Version: protocol.Version, Home: files.Canonical(env.Home)}
	greeting.Identity = protocol.IdentityOf(env.Home)
	return link.Serve(os.Stdin, os.Stdout, greeting, func(scope protocol.Scope) link.Answerer {
		s := &server{
			env: env, scope: scope, sent: map[uint64]*session.Session{}, openChanged: make(chan struct{}, 1),
		}
		return s.answer
	})
}

// server is one connection.
type server struct {
	env   environ.Env
	scope protocol.Scope
	// isNear has, by its git directory, whether each repository that has been looked at is the user's.
	isNear sync.Map
	// openChanged tells a watch of the rows that a session has started or ended.
	openChanged chan struct{}

	// mu guards the fields below, and all use of current but that of its readers.
	mu       sync.Mutex
	current  *local.Machine
	listedAt time.Time
	// sent has by its handle each session whose row has been sent. Those in listed are added on demand.
	listed []session.Row
	sent   map[uint64]*session.Session
}

func (s *server) answer(ctx context.Context, q *protocol.Question, send link.Send) error {
	switch {
	case q.List != nil && q.List.Watch:
		return s.watchRows(ctx, send)
	case q.List != nil:
		return s.list(q.List, send)
	case q.Resolve != nil:
		return s.resolve(q.Resolve, send)
	case q.Subagents != nil:
		return s.subagents(*q.Subagents, send)
	case q.Open != nil:
		return s.openSessions(ctx, q.Open, send)
	case q.Read != nil:
		return s.read(ctx, q.Read, send)
	case q.Survey != nil:
		return s.survey(ctx, q.Survey, send)
	case q.Lines != nil:
		return s.lines(ctx, q.Lines, send)
	case q.Launches != nil:
		return s.launches(q.Launches, send)
	}
	return exit.Errorf(exit.Failure, "its ompkit is too old for that").Hint("update ompkit there")
}

// open returns this machine as it is now, narrowed as the scope says. It leaves --here to keeps.
func (s *server) open() (*local.Machine, error) {
	scope := s.scope
	selector := roots.Selector{
		Agent: scope.Agent, Profile: scope.Profile, Root: scope.Root, SessionDir: scope.SessionDir,
	}
	m, err := local.Open(s.env, selector)
	if err != nil {
		return nil, err
	}
	scope.Filter.Here = false
	m.Narrow(scope.Filter)
	if err := m.Roots.Check(); err != nil {
		return nil, resolve.LeftOut(err)
	}
	return m, nil
}

// withRecent calls use with a machine that has been listed lately, and if that fails with one that is listed now.
// So a screen's questions about single sessions do not each cost a listing.
func (s *server) withRecent(use func(*local.Machine) error) error {
	const recent = 30 * time.Second
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.listedAt) < recent {
		if err := use(s.current); err == nil || time.Since(s.listedAt) < time.Second {
			return err
		}
	}
	m, err := s.open()
	if err != nil {
		return err
	}
	s.current = m
	defer func() { s.listedAt = time.Now() }()
	return use(m)
}

// adopt makes a machine the current one, and notes the rows of it that are being sent.
func (s *server) adopt(m *local.Machine, rows []session.Row) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.current = m
	s.listedAt = time.Now()
	s.listed = rows
}

// seenFromThere returns a row with its relation to the user, who is near only by being in the same repository.
func (s *server) seenFromThere(m *local.Machine, row session.Row) session.Row {
	row.Relation = session.Elsewhere
	if s.isUsersRepository(m, row.Place) {
		row.Relation = session.SameRepo
	}
	return row
}

func (s *server) isUsersRepository(m *local.Machine, place *repo.Place) bool {
	if s.scope.Remotes == nil || place.GitDir == "" {
		return false
	}
	isNear, isKnown := s.isNear.Load(place.GitDir)
	if !isKnown {
		isNear = slices.ContainsFunc(m.Remotes(place), func(mark string) bool {
			return slices.Contains(s.scope.Remotes, mark)
		})
		s.isNear.Store(place.GitDir, isNear)
	}
	return isNear.(bool)
}

// keeps applies --here to a row from seenFromThere.
func (s *server) keeps(row session.Row) bool {
	return !s.scope.Filter.Here || row.Relation == session.SameRepo
}

func sendSkips(skips []store.Skip, send link.Send) error {
	for _, skip := range skips {
		if err := send(protocol.Answer{Skip: &protocol.Skip{Path: skip.Path, Reason: skip.Reason}}); err != nil {
			return err
		}
	}
	return nil
}
