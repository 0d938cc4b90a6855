package agent

import (
	"maps"
	"slices"
	"time"

	"ompkit/internal/roots"
	"ompkit/internal/session/status"
	"ompkit/internal/store"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/process"
)

// Opening is the evidence that one process has one session open.
type Opening struct {
	Agent string
	// ID is "" if only the file can tell, or if the session cannot be proven.
	ID string
	// Root is the one that the evidence was found in, or nil.
	Root *roots.Root
	// Files are where the session's file is, or is to be. If IsGuess is true, it may also be anywhere else.
	Files   []string
	IsGuess bool
	// Otherwise, if it is set, has the only other places where it can be. A "*" in such a path is any name.
	Otherwise []string
	// MayBeSubagent says that the agent leaves the same evidence for a sub-agent, which only the file tells apart.
	MayBeSubagent bool
	// Cwd is the session's directory, for as long as it has no file to say so.
	Cwd string

	Process process.Info
	// InDaemon says that the process serves several windows, and does not say which one shows the session.
	InDaemon bool
	// IsScripted says that the process shows no screen, even on a terminal. It leaves its pane's title as it was.
	IsScripted bool
	// Began is when the process took the session up. A turn that is older was left by another.
	Began time.Time
	// Switched is when the process may have turned to this session from another, if that is known only roughly.
	Switched time.Time
	Job      string
	// Told is the status that the agent gives itself, if it does.
	Told status.Status
	// IsTorn says that the evidence was being rewritten, so that only the process is known.
	IsTorn bool
	// IsClaim says that there is no evidence but that of our own launch.
	IsClaim bool
}

// Seen is all that an Observer goes by.
type Seen struct {
	Opening
	// Recorded is the status that the records alone show.
	Recorded status.Status
	// Calls are those that the session or a sub-agent of it has made in this process, and that have no result.
	Calls   []store.Call
	HasFile bool
	// Title returns that of the pane which is proven to be the session's, or "". It can hold a prompt.
	Title     func() string
	Processes process.Table
}

// WrittenIn returns an opening for each file in an agent's roots that is open for writing, sorted by path.
func WrittenIn(set *roots.Set, name string, writing map[string]int) (openings []Opening) {
	readable := set.Readable(name)
	for _, path := range slices.Sorted(maps.Keys(writing)) {
		holds := func(root *roots.Root) bool { return files.Within(root.Dir, path) }
		if !slices.ContainsFunc(readable, holds) || set.Trust.Refuses(path) {
			continue
		}
		if writer, isRunning := process.Lookup(writing[path]); isRunning {
			opening := Opening{Agent: name, Files: []string{path}, Process: writer, Began: writer.Started}
			openings = append(openings, opening)
		}
	}
	return openings
}
