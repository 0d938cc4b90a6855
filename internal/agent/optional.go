package agent

import (
	"context"
	"os"

	"ompkit/internal/roots"
	"ompkit/internal/session/status"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/process"
)

// Prober is an agent that leaves proof behind of which sessions it has open.
type Prober interface {
	// Witness gathers that proof without the agent noticing.
	Witness(set *roots.Set, processes process.Table) Witness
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
