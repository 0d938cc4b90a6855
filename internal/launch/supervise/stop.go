package supervise

import (
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"ompkit/internal/agent"
	"ompkit/internal/launch/records"
	"ompkit/internal/launch/restore"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/process"
)

// Stop ends a launch, with all that its agent has started but a daemon, which other windows share.
func Stop(env environ.Env, agents agent.Registry, r records.Record) error {
	notes := restore.NotesOf(env)
	supervisor, isWatched := r.Process()
	var tops []int
	if isWatched {
		tops = []int{supervisor.PID}
	} else if note, hasNote := notes.Of(r.ID); hasNote {
		tops = note.Holders() // The agent has outlived its supervisor.
	}
	if tops == nil {
		return whyNotRunning(agents.Named(r.Agent), r)
	}

	// The agent goes first, so that its supervisor records an end like any other.
	family := familyOf(tops, agents)
	isSupervisor := func(p process.Info) bool { return isWatched && p.PID == supervisor.PID }
	end(slices.DeleteFunc(slices.Clone(family), isSupervisor))
	if isWatched {
		const timeToRecord = 500 * time.Millisecond
		supervisor.Signal(syscall.SIGCONT)
		end(awaitEnds([]process.Info{supervisor}, timeToRecord))
	}
	notes.Remove(r.ID)
	if left := awaitEnds(family, 0); left != nil {
		return exit.Errorf(exit.Failure, "process %d of the launch %s would not end", left[0].PID, r.ID)
	}
	return nil
}

func whyNotRunning(a agent.Agent, r records.Record) error {
	if _, hasJobs := a.(agent.Backgrounder); hasJobs && string(r.Host) == r.Agent && !r.State().Over() {
		const message = "the launch %s is a job of %s's own daemon, and no process of ours"
		return exit.Errorf(exit.Failure, message, r.ID, a.Title()).Hint("code session attach %s leads to it", r.ID)
	}
	return exit.Errorf(exit.Failure, "the launch %s is not running (%s), so nothing was stopped", r.ID, r.State())
}

// familyOf returns some processes and their descendants, other than this one and an agent's daemon with its own.
func familyOf(tops []int, agents agent.Registry) (family []process.Info) {
	table := process.NewTable()
	isSpared := map[int]bool{os.Getpid(): true}
	for _, p := range table.Running() {
		if slices.Contains(tops, p.PID) {
			family = slices.Concat(family, []process.Info{p}, table.Below(p.PID))
		}
	}
	for _, p := range family {
		if !slices.ContainsFunc(agents, func(a agent.Agent) bool { return isDaemon(p, a) }) {
			continue
		}
		isSpared[p.PID] = true
		for _, below := range table.Below(p.PID) {
			isSpared[below.PID] = true
		}
	}
	return slices.DeleteFunc(family, func(p process.Info) bool { return isSpared[p.PID] })
}

func isDaemon(p process.Info, a agent.Agent) bool {
	if !strings.HasPrefix(p.Name, a.Programs()[0]) {
		return false
	}
	args := p.Args()
	return len(args) > 0 && slices.Contains(a.Adapter().State.Daemons, args[0])
}

// end asks some processes to end, and kills those that have not done so in time.
func end(all []process.Info) {
	const grace = 5 * time.Second
	for _, p := range all {
		p.Signal(syscall.SIGTERM)
		p.Signal(syscall.SIGCONT) // A process that is suspended would otherwise never get the signal.
	}
	left := awaitEnds(all, grace)
	for _, p := range left {
		p.Signal(syscall.SIGKILL)
	}
	awaitEnds(left, grace)
}

// awaitEnds returns those of some processes that have not ended within a time.
func awaitEnds(all []process.Info, within time.Duration) (left []process.Info) {
	for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		left = nil
		for _, p := range all {
			if process.StartOf(p.PID) == p.Start {
				left = append(left, p)
			}
		}
		if left == nil || time.Since(start) >= within {
			return left
		}
	}
}
