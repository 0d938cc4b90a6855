// Package agent defines what a coding agent is. Plain is an agent that its adapter describes completely,
// and the subpackages add the logic that one agent needs. No other code knows an agent by its name:
// what only some agents can do is an optional interface, which callers find by type assertion.
package agent

import (
	"ompkit/internal/adapter"
	"ompkit/internal/config"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/store"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/environ"
)

// Agent is what every coding agent can be asked.
type Agent interface {
	roots.Locator
	// Title is how a message spells the agent's name.
	Title() string
	Adapter() *adapter.Adapter
	// Store returns where its sessions are kept, or nil if they cannot be listed.
	Store() store.Store

	// Programs returns the names under which it may be installed, the usual one first.
	Programs() []string
	// Grammar returns how it reads its command line.
	Grammar() arguments.Grammar
	// Dials returns what can be chosen for a session.
	Dials() *adapter.Dials
	// Forwarded returns what the user's own arguments choose.
	Forwarded(args []string) Choice
	// AsGiven returns the user's own arguments as the agent is to get them.
	AsGiven(args []string) []string
	// Forks reports whether the user's own arguments make a resume go on in a copy.
	Forks(args []string) bool
	// CanFork reports whether the agent can be told to go on in a copy of a session.
	CanFork() bool
	// Kept reads from a session's file what the agent could lose in a resume, in a fork or to a flag.
	Kept(s *session.Session) Kept

	// Destination returns the root in which a new session is to go, or nil for an agent without a store.
	Destination(set *roots.Set) (*roots.Root, error)
	// Command returns the complete command that starts, resumes or forks exactly the requested session.
	Command(request Request) (Invocation, error)
	// WatchClue is called before a command with a Clue starts.
	// The function that it returns gives the new session's ID, or "" for now.
	WatchClue(clue Clue) func() string
	// InAccount returns the agent's program with just these arguments, in the request's account.
	InAccount(request Request, args []string) child.Command
	// Restore returns the commands that take a session out of the archive, if any are known.
	Restore(request Request) []child.Command
}

// Request is a session to start or resume, and the circumstances.
type Request struct {
	// Session is nil for a new one, which goes into the root Into.
	Session *session.Session
	Into    *roots.Root
	// ID is the one that a new session is to have, if the agent can be told that.
	ID string
	// Lookalikes are the sessions that the agent might take Session's ID for.
	Lookalikes []*session.Session

	Program string
	Env     environ.Env
	Dir     string
	// Moved says that Dir stands in for a recorded directory that is gone.
	Moved bool
	// Fork has the session go on in a copy. That goes beside it, unless ForkHere leaves the place to the agent.
	Fork, ForkHere bool
	// NeedsProof asks for a new session to be started in such a way that its ID can be learned, if there is one.
	NeedsProof bool
	// Background has a Backgrounder run the session as a job.
	Background bool

	Task Task
	// Args are the user's own, and Choice has only what they leave open.
	Args   []string
	Choice Choice

	// Overlay and Vault are set only for a Tuner.
	Overlay *child.Overlay
	Vault   *config.Vault

	// ReadText reads a file of the project's, unless it is untrusted.
	ReadText func(path string, limit int64) (string, error)
}

// Account returns the settings and logins to run with.
func (r Request) Account() roots.Account {
	switch {
	case r.Session != nil:
		return r.Session.Account()
	case r.Into != nil:
		return r.Into.Account
	}
	return roots.Account{}
}

// Twin returns another live session with the same ID in the same root, or nil.
func (r Request) Twin() *session.Session {
	for _, other := range r.Lookalikes {
		if other.Key().AnyFile() == r.Session.Key().AnyFile() && !other.Archived {
			return other
		}
	}
	return nil
}

// Invocation is the command for a request.
type Invocation struct {
	child.Command
	// NewID is the ID that a new session will have, or "" if that is not known ahead.
	NewID string
	// Clue is how WatchClue can learn it later.
	Clue Clue
}

// Clue is where a new session is going to be: in a File, or else in the one fork of a Parent that appears beside that.
type Clue struct{ File, Parent string }
