// Package agent is the one interface to all coding agents. Plain implements it
// from an adapter alone; the subpackages add the logic that one agent needs.
package agent

import (
	"ompkit/internal/environ"
	"ompkit/internal/metadata"
	"ompkit/internal/roots"
	"ompkit/internal/session"
)

// Agent is what the toolkit needs to know about one coding agent.
type Agent interface {
	roots.Locator
	metadata.Format

	// Continues reports whether the agent ever goes on with a session in a new file.
	Continues() bool
	// Generation orders the files that continue one session: the greatest is current.
	Generation(path string) string
	// Resume returns the invocation that continues exactly the requested session.
	Resume(request Request) (Invocation, error)
	// Restore returns the commands that take a session out of the archive, if any are known.
	Restore(request Request) []Invocation
}

// Request is a session to resume, and the circumstances.
type Request struct {
	Session *session.Session
	// Lookalikes are the sessions that the agent might take the ID for.
	Lookalikes []*session.Session
	Dir        string   // where to run
	Moved      bool     // Dir stands in for a recorded directory that is gone
	Fork       bool     // continue in a copy; only OMP is asked to
	Args       []string // the user's own, to forward
	Env        environ.Env
	// ReadText reads a file of the project's, unless it is untrusted.
	ReadText func(path string, limit int64) (string, error)
}

// Twin returns another live session with the same ID in the same root, or nil.
func (r Request) Twin() *session.Session {
	s := r.Session
	for _, other := range r.Lookalikes {
		if other.ID == s.ID && !other.Archived && other.Root().Dir == s.Root().Dir {
			return other
		}
	}
	return nil
}

// Invocation is a command, and how its environment differs from the caller's.
type Invocation struct {
	Program string // the agent's own if empty
	Args    []string
	Set     map[string]string
	Unset   []string
}
