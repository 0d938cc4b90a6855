package claude

import (
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"ompkit/internal/agent"
	"ompkit/internal/session"
	"ompkit/internal/session/status"
	"ompkit/internal/sys/process"
)

// Openings returns one for each status file whose process is running.
func (e evidence) Openings() (openings []agent.Opening) {
	for _, home := range slices.Sorted(maps.Keys(e.files)) {
		for _, file := range e.files[home] {
			isProof := file.life.Running == session.Yes && session.ValidID(file.session) && !file.isSpare
			running, isRunning := process.Lookup(file.pid)
			if !isRunning || !isProof && !file.isTorn {
				continue
			}
			openings = append(openings, agent.Opening{
				Agent: Name, ID: file.session, Root: e.set.AtHome(Name, home), Cwd: file.cwd,
				Files:   []string{filepath.Join(home, "projects", projectName(file.cwd), file.session+".jsonl")},
				IsGuess: true, Otherwise: []string{filepath.Join(home, "projects", "*", file.session+".jsonl")},
				Process: running, Began: running.Started, Job: file.life.Job, Told: file.told, IsTorn: file.isTorn,
			})
		}
	}
	return openings
}

// Places returns the directories of the status files, and the files themselves for where a directory cannot be watched.
func (e evidence) Places() (places []string) {
	for _, home := range e.set.Homes(Name) {
		places = append(places, filepath.Join(home, "sessions"))
		for _, file := range e.files[home] {
			if file.life.Running == session.Yes {
				places = append(places, filepath.Join(home, "sessions", strconv.Itoa(file.pid)+".json"))
			}
		}
	}
	return places
}

// reasonsToWait are Claude's own words. Any others are left out, since a later version might quote a command there.
var reasonsToWait = []string{"permission prompt", "input needed", "dialog open", "sandbox request", "worker request"}

// told returns the status in a status file.
func told(file gjson.Result) (own status.Status) {
	if millis := file.Get("statusUpdatedAt").Int(); millis > 0 {
		own.Since = time.UnixMilli(millis)
	}
	switch file.Get("status").Str {
	case "waiting":
		own.State = status.Waiting
		if reason := file.Get("waitingFor").Str; slices.Contains(reasonsToWait, reason) {
			own.Reason = reason
		}
	case "busy":
		own.State = status.Working
	case "idle":
		own.State = status.Idle
	case "shell":
		own.State = status.Idle
		own.Reason = "background command"
	default:
		own.State = status.Unknown
	}
	return own
}

// Observe goes by Claude's own word. The records only add the tool that is running, and whether a turn has failed.
func (Agent) Observe(seen agent.Seen) status.Status {
	own := seen.Told
	switch {
	case own.State == status.Working && seen.Recorded.State == status.Calling:
		own.Reason = seen.Recorded.Reason
	case own.State == status.Idle && seen.Recorded.State == status.Failed:
		return seen.Recorded
	case own.State == status.Idle && seen.Recorded.State.InTurn() && mayStillAgree(own, seen.Recorded):
		return status.Status{State: status.Working, Since: seen.Recorded.Since}
	}
	return own
}

// mayStillAgree reports whether an idle status and the records of an unfinished turn can be only out of step.
// The status follows a prompt by up to 0.35 s, and the end of a turn follows the status by about 0.1 s.
func mayStillAgree(idle, inTurn status.Status) bool {
	const statusLag, recordsLag = time.Second, 300 * time.Millisecond
	if inTurn.Since.After(idle.Since) {
		return time.Since(inTurn.Since).Abs() < statusLag
	}
	return time.Since(idle.Since).Abs() < recordsLag
}
