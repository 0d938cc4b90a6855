package agent

import (
	"context"
	"os"
	"time"

	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/session/status"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/process"
)

// Prober is an agent that leaves proof behind of which sessions it has open.
type Prober interface {
	// Gather collects that proof without the agent noticing.
	Gather(set *roots.Set, processes process.Table) Evidence
}

// Observer is an agent that shows more of what it is doing than its records do.
type Observer interface {
	// Observe returns the status of an open session, given all that has been seen of it.
	Observe(seen Seen) status.Status
}

// Identifier is an agent that names the session which it has started on a terminal.
type Identifier interface {
	// WatchID is called before the agent starts. The function that it returns gives the session's ID, or "" for now.
	WatchID(env environ.Env, account roots.Account, root string, terminal *os.File) func() string
}

// LogsItsSession is an agent that notes, as it ends, which session its process had.
type LogsItsSession interface {
	// LastSessionOf returns that session's ID, or "".
	LastSessionOf(ended EndedRun) string
}

// EndedRun is a process of an agent that has just ended, and what it was pinned to.
type EndedRun struct {
	PID     int
	Started time.Time
	Env     environ.Env
	Account roots.Account
	Root    *roots.Root
}

// LeavesTraces is an agent that leaves a note behind of a session that it had open when it was killed.
type LeavesTraces interface {
	// Traces returns those notes, for the sessions that a person was using.
	Traces(set *roots.Set) []Trace
}

// Trace says that a session was open in a process that did not end by itself.
type Trace struct {
	Root *roots.Root
	ID   string
	// Mark tells the trace from a later one of the same session.
	Mark string
	Left time.Time
}

// NotesItsEnd is an agent that writes into a session how it has ended.
type NotesItsEnd interface {
	// WentOnTo returns the file and the ID of the session for which a process has left the one that it opened
	// on a terminal at some time. They are "" if it has not.
	WentOnTo(set *roots.Set, from *session.Session, terminal string, since time.Time) (path, id string)
	// WasEndedSince reports whether the user has ended a session after some time.
	WasEndedSince(s *session.Session, since time.Time) bool
}

// Kept is a session's latest setup, as far as the agent would not keep that by itself.
type Kept struct {
	// Restrictions are arguments, and never grant more than the agent does by default.
	Restrictions []string
	Choice       Choice
	// ModelsAlternate says that the latest replies go back and forth between models, as a router's do.
	ModelsAlternate bool
	// ModelCommandAt is when the user last opened the agent's own choice of a model. It is zero if that was never.
	ModelCommandAt time.Time
}

// Backgrounder is an agent that can run a session as a job of its own daemon.
type Backgrounder interface {
	// AsksForBackground reports whether the user's own arguments start such a job.
	AsksForBackground(args []string) bool
	// ReadJob returns the IDs of the job and of its session, given what starting it has printed. Either may be "".
	ReadJob(root, output string) (job, session string)
	// AttachArgs returns the arguments that join this terminal to a job.
	AttachArgs(job string) []string
	// ListJobsArgs returns the arguments that list the jobs.
	ListJobsArgs() []string
}

// ChatMaker is an agent without a store that makes a session before it starts. Its Command
// opens the one in Request.ID, so that is also how a launch's session is opened again.
type ChatMaker interface {
	// MakeChat returns the ID of an empty session, or "" if the agent gives none.
	MakeChat(ctx context.Context, program, dir string) string
	// PickChatArgs returns the arguments that open the agent's own list of chats.
	PickChatArgs() []string
}

// Sandboxer is an agent that has a launcher for untrusted work.
type Sandboxer interface {
	// Sandbox returns the command line that starts a new session in that launcher.
	Sandbox(dir string) []string
}

// SessionDirOwner is an agent to which --session-dir and the config's session_dir apply.
type SessionDirOwner interface {
	// OwnsSessionDirs does nothing, and only marks the agent.
	OwnsSessionDirs()
}
