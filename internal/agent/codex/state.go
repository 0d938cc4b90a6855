package codex

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"ompkit/internal/agent"
	"ompkit/internal/session"
	"ompkit/internal/session/status"
	"ompkit/internal/store"
	"ompkit/internal/sys/process"
)

// Openings returns one for each lock, and one for each file that an older Codex writes without any.
func (e evidence) Openings() (openings []agent.Opening) {
	unlocked := agent.WrittenIn(e.set, Name, e.written)
	for _, home := range slices.Sorted(maps.Keys(e.held)) {
		for _, thread := range slices.Sorted(maps.Keys(e.held[home])) {
			opening, isHeld := e.openingOf(home, thread)
			if !isHeld {
				continue
			}
			isOfThread := func(written agent.Opening) bool { return strings.Contains(written.Files[0], thread) }
			for _, written := range unlocked {
				if isOfThread(written) {
					opening.Files = append(opening.Files, written.Files...)
				}
			}
			unlocked = slices.DeleteFunc(unlocked, isOfThread)
			opening.IsGuess = opening.Files == nil
			openings = append(openings, opening)
		}
	}
	openings = append(openings, unlocked...)
	for i := range openings {
		command := e.subcommand(openings[i].Process)
		openings[i].InDaemon = command == "app-server" || command == "mcp-server"
		openings[i].IsScripted = command == "exec" || command == "e" || command == "review"
		if !openings[i].InDaemon {
			openings[i].Cwd = process.Dir(openings[i].Process.PID)
		}
	}
	return openings
}

func (e evidence) openingOf(home, thread string) (agent.Opening, bool) {
	lock := e.held[home][thread]
	holder, isRunning := process.Lookup(lock.holder)
	opening := agent.Opening{Agent: Name, ID: thread, Root: e.set.AtHome(Name, home), Process: holder}
	opening.MayBeSubagent = true
	opening.Otherwise = placesOfNew(home, thread, holder.Started)
	// A lock that a killed Codex has left is taken as it is, and so may be older than its holder.
	opening.Began = slices.MaxFunc([]time.Time{lock.made, holder.Started}, time.Time.Compare)

	// A holder's further thread may be a sub-agent's, which only its file will show.
	const fileLag = time.Second
	for _, other := range e.held[home] {
		if other.holder == lock.holder && other.made.Before(lock.made) && time.Since(lock.made) < fileLag {
			opening.Told.State = status.Unknown
		}
	}
	// A file that is being written has had a turn, even if it has been moved out of the home.
	for path := range e.written {
		if strings.Contains(path, thread) {
			opening.Told.State = status.Unknown
		}
	}
	return opening, isRunning && session.ValidID(thread)
}

// placesOfNew returns where a thread's file can be, if its ID is a UUIDv7 from after some time, and otherwise nil.
// That spares a look at all the files for each Codex that has had no prompt yet.
func placesOfNew(home, thread string, since time.Time) (places []string) {
	id, err := uuid.Parse(thread)
	if err != nil || id.Version() != 7 {
		return nil
	}
	made := time.Unix(id.Time().UnixTime())
	if made.Before(since) {
		return nil
	}
	// Codex files it by the day in its own time zone.
	for _, days := range []int{-1, 0, 1} {
		day := made.UTC().AddDate(0, 0, days).Format("2006/01/02")
		places = append(places, filepath.Join(home, "sessions", day, "*"))
	}
	return places
}

func (e evidence) subcommand(p process.Info) string {
	args := e.grammar.Parse(p.Args())
	if at := args.FirstWord(); at >= 0 {
		return args[at].Value
	}
	return ""
}

// Places returns the directories of the locks, and those in which a thread of today would get its file.
func (e evidence) Places() (places []string) {
	today := time.Now().Format("2006/01/02")
	for _, home := range e.set.Homes(Name) {
		places = append(places, filepath.Join(home, locksDir), filepath.Join(home, "sessions", today))
	}
	return places
}

// asksForApproval starts the title that Codex gives its pane while it needs the user. Its mark blinks to a dot.
const asksForApproval = "[ ! ] Action Required"

// Observe tells an approval from a running tool, which look alike in the records, where there is proof of either.
func (Agent) Observe(seen agent.Seen) status.Status {
	recorded := seen.Recorded
	switch {
	case !seen.HasFile && !seen.IsScripted && seen.Told.State != status.Unknown:
		// Codex makes the file before it sends the first request.
		return status.Status{State: status.Idle, Since: seen.Began}
	case seen.Calls == nil || recorded.State == status.Waiting:
		return recorded
	case strings.HasPrefix(strings.Replace(seen.Title(), "[ . ]", "[ ! ]", 1), asksForApproval):
		return status.Status{State: status.Waiting, Reason: status.AwaitsPermission, Since: recorded.Since}
	case allAreRunning(seen):
		recorded.State = status.Working
	}
	return recorded
}

// allAreRunning reports whether each call that lacks a result has a process, which Codex tells its call's ID.
func allAreRunning(seen agent.Seen) bool {
	running := map[string]bool{}
	for _, tool := range seen.Processes.Below(seen.Process.PID) {
		running[process.Variable(tool.PID, "CODEX_TOOL_CALL_ID")] = true
	}
	return !slices.ContainsFunc(seen.Calls, func(call store.Call) bool { return !running[call.ID] })
}
