// Package agent is the one interface to all coding agents. Plain implements it
// from an adapter alone; the subpackages add the logic that one agent needs.
package agent

import (
	"ompkit/internal/adapter"
	"ompkit/internal/config"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/store/logfile"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/environ"
)

// Agent is what the toolkit needs to know about one coding agent.
type Agent interface {
	roots.Locator
	logfile.Format

	// Continues reports whether the agent ever goes on with a session in a new file.
	Continues() bool
	// Generation orders the files that continue one session: the greatest is current.
	Generation(path string) string
	// Forks reports whether the user's arguments make a resume go on in a copy.
	Forks(args []string) bool
	// Witness gathers the proof of which sessions are running, without the agent noticing.
	// written has the files that are open for writing.
	Witness(set *roots.Set, written map[string]bool) Witness
	// Destination returns the root in which a new session is to go.
	Destination(set *roots.Set) (*roots.Root, error)
	// Dials returns what can be chosen for a session.
	Dials() *adapter.Dials
	// Grammar returns how the agent reads its command line.
	Grammar() arguments.Grammar
	// Forwarded returns what the user's own arguments choose.
	Forwarded(args []string) Choice
	// Start returns the invocation that starts a session in the requested root.
	Start(request Request) (Invocation, error)
	// Resume returns the invocation that continues exactly the requested session.
	Resume(request Request) (Invocation, error)
	// Restore returns the commands that take a session out of the archive, if any are known.
	Restore(request Request) []Invocation
}

// Choice is what a session is to run with. What is "" is left to the agent, or to the session.
type Choice struct{ Model, Thinking string }

// Request is a session to start or resume, and the circumstances.
type Request struct {
	Session *session.Session // nil for a new one
	Into    *roots.Root      // where a new one goes
	// Lookalikes are the sessions that the agent might take the ID for.
	Lookalikes []*session.Session
	Dir        string   // where to run
	Moved      bool     // Dir stands in for a recorded directory that is gone
	Fork       bool     // continue in a copy; only OMP is asked to
	Args       []string // the user's own, to forward
	Choice     Choice   // only what Args leave open
	Env        environ.Env
	// Only OMP is given these two.
	Overlay string // the path of settings for this session alone
	Vault   *config.Vault
	// ReadText reads a file of the project's, unless it is untrusted.
	ReadText func(path string, limit int64) (string, error)
}

// Account returns the settings and logins to run with.
func (r Request) Account() roots.Account {
	if r.Session == nil {
		return r.Into.Account
	}
	return r.Session.Account()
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
	Secrets map[string]string // variables, and the files from which they are read at the last moment
}
