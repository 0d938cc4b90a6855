package supervise

import (
	"context"
	"slices"
	"sync"
	"time"

	"ompkit/internal/agent"
	"ompkit/internal/catalog"
	"ompkit/internal/launch/records"
	"ompkit/internal/roots"
	"ompkit/internal/session/status"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/process"
)

// follow calls found with each session that an agent is proven to have open, as after /clear,
// until the function that it returns is called, which is once the agent has ended.
func (j *Job) follow(pid int, found func(id string)) (finish func()) {
	prober, leavesProof := j.agent.(agent.Prober)
	if !leavesProof || j.Root == nil {
		return func() {}
	}
	f := &follower{job: j, prober: prober, pid: pid, reader: catalog.OpenReader{NamesOnly: true}}
	start := time.Now()
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		var last string
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(min(50*time.Millisecond+time.Since(start)/10, time.Second)):
			}
			if id := f.sessionIfChanged(); id != "" && id != last {
				last = id
				found(id)
			}
		}
	})
	return func() {
		cancel()
		running.Wait()
		logger, hasLog := j.agent.(agent.LogsItsSession)
		if !hasLog {
			return
		}
		// A session that lasted less than one pause has been missed so far.
		ended := agent.EndedRun{PID: pid, Started: start, Env: j.env, Account: j.Account, Root: j.Root}
		if id := logger.LastSessionOf(ended); records.Word(id) != "" && id != j.Parent {
			found(id)
		}
	}
}

// follower looks for the session of one process. It polls, because a user has only so many watchers to spend.
type follower struct {
	job    *Job
	prober agent.Prober
	pid    int
	reader catalog.OpenReader

	// stamps has the state of the places of the agent's evidence, and changedAt is when that last changed.
	stamps    files.Stamps
	changedAt time.Time
}

// sessionIfChanged returns the ID of the process's session, or "" if that is not proven or nothing has changed.
func (f *follower) sessionIfChanged() string {
	// A lock and a file come a moment after the entry in their directory.
	const settling = 3 * time.Second
	if f.stamps == nil || f.stamps.Changed() {
		f.changedAt = time.Now()
	}
	if time.Since(f.changedAt) > settling {
		return ""
	}

	set := &roots.Set{Env: f.job.env, Roots: []*roots.Root{f.job.Root}}
	evidence := f.prober.Gather(set, process.NewTable())
	f.stamps = files.StampsOf(evidence.Places())
	own := slices.DeleteFunc(evidence.Openings(), func(opening agent.Opening) bool { return !f.isOwn(opening) })
	open := f.reader.Read(set, agent.Registry{f.job.agent}, own)
	if open == nil {
		return ""
	}
	// An agent may hold on for a while to the session that it has left.
	latest := slices.MaxFunc(open, func(a, b catalog.Open) int { return a.Began.Compare(b.Began) })
	isUnsure := latest.MayBeSubagent && latest.Session.Path == "" && latest.Told.State == status.Unknown
	if isUnsure || latest.Session.ID == f.job.Parent {
		return ""
	}
	return latest.Session.ID
}

// isOwn reports whether an opening is that of the process, or of the agent that it has started on its own terminal.
func (f *follower) isOwn(opening agent.Opening) bool {
	holder := opening.Process.PID
	if opening.InDaemon || opening.IsTorn || !process.DescendsFrom(holder, f.pid) {
		return false
	}
	terminal := process.TerminalOf(f.pid)
	return holder == f.pid || terminal != "" && process.TerminalOf(holder) == terminal && !opening.IsScripted
}
