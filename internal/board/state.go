package board

import (
	"slices"
	"time"

	"ompkit/internal/agent"
	"ompkit/internal/catalog"
	"ompkit/internal/session/status"
	"ompkit/internal/store"
	"ompkit/internal/sys/arguments"
)

// status returns what an open session is doing.
func (b *Board) status(l *look, open catalog.Open, title func() string) status.Status {
	a := b.Agents.Named(open.Agent)
	_, leavesProof := a.(agent.Prober)
	switch {
	case open.Process.Stopped:
		return status.Status{State: status.Stopped}
	case open.Session.ID == "":
		return status.Status{State: status.Unknown, Reason: "session not known"}
	case open.IsClaim && (leavesProof || a.Store() == nil || open.Told.State == status.Unknown):
		return status.Status{State: status.Unknown}
	}
	seen := agent.Seen{
		Opening:   open.Opening,
		HasFile:   open.Session.Path != "",
		Title:     title,
		Processes: l.survey.Processes,
	}
	seen.Recorded, seen.Calls = b.recorded(l, open)
	now := byTitle(a.Adapter().State.Titles, seen)
	if observer, observes := a.(agent.Observer); observes {
		now = observer.Observe(seen)
	}
	hasHadTurn := seen.HasFile && seen.Recorded.Since.After(open.Began)
	if now.State == status.Idle && !hasHadTurn && awaitsFirstPrompt(open, a, now.Since) {
		return status.Status{State: status.Unknown, Reason: starting}
	}
	return now
}

// starting is the reason for an agent that seems idle only because it has yet to take up the prompt it was given.
const starting = "starting"

// awaitsFirstPrompt reports whether an agent that has been idle since a time may have been started with a prompt.
func awaitsFirstPrompt(open catalog.Open, a agent.Agent, idleSince time.Time) bool {
	const longestStart = 10 * time.Second // A prompt that is a command such as /help begins no turn at all.
	if time.Since(idleSince) > longestStart || open.InDaemon {
		return false
	}
	if open.Job != "" {
		return open.Session.Path == ""
	}
	const longestDialog = time.Minute // A session that is opened later than this is not the process's first.
	if idleSince.Sub(open.Process.Started) > longestDialog {
		return false
	}
	if open.Process.IsLoading() {
		return true
	}
	args := a.Grammar().Parse(open.Process.Args())
	words := slices.DeleteFunc(args, func(arg arguments.Arg) bool { return !arg.IsWord() && arg.Flag != arguments.End })
	// A subcommand that opens an old session is followed by a word that names it.
	if spec := a.Adapter().Launch; spec != nil && len(words) > 0 && slices.Contains(spec.Conflicts, words[0].Value) {
		words = words[min(2, len(words)):]
	}
	return len(words) > 0
}

// recorded returns the status that the records of a session and its sub-agents show, and their calls that are pending.
func (b *Board) recorded(l *look, open catalog.Open) (status.Status, []store.Call) {
	if open.Session.Path == "" {
		return status.Status{State: status.Unknown, Reason: "no session file yet"}, nil
	}
	a := b.Agents.Named(open.Agent)
	var turn store.Turn
	// A file that has not been written to for a while before has no turn of this process, however far it is read.
	if open.Stamp.Modified().After(open.Began.Add(-time.Minute)) {
		turn = b.turn(l, a.Store(), open.Unit, open.Stamp)
	}
	// An agent may note a switch of session again just after it has first written the file.
	const switchLag = 5 * time.Second
	isLeftOver := turn.Since.Before(open.Began.Truncate(time.Millisecond))
	switch {
	case turn.State == status.Unknown && turn.Since.IsZero(), a.Adapter().State.Records == nil:
		return status.Status{State: status.Unknown}, nil
	case isLeftOver && open.IsScripted: // The prompt that it was started with is yet to come.
		return status.Status{State: status.Unknown}, nil
	case isLeftOver:
		return status.Status{State: status.Idle, Since: open.Began}, nil
	case turn.State != status.Idle && turn.Since.Before(open.Switched.Add(-switchLag)):
		return status.Status{State: status.Unknown}, nil
	}

	switch {
	case turn.State != status.Waiting && turn.Background.Asked.After(open.Began):
		asked := turn.Background.Asked
		turn.Status = status.Status{State: status.Waiting, Reason: status.AwaitsPermission, Since: asked}
	case turn.IsDone() && turn.Background.Started.After(open.Began):
		turn.Status = status.Status{State: status.Working, Reason: "sub-agent", Since: turn.Background.Started}
	}
	calls := slices.Clone(turn.Calls)
	for _, unit := range open.Subagents {
		stamp, _ := a.Store().Stamp(unit) // The read fails too, and says so.
		child := b.turn(l, a.Store(), unit, stamp)
		if !child.State.InTurn() || child.Since.Before(open.Began) {
			continue
		}
		calls = append(calls, child.Calls...)
		// A sub-agent's call may be awaiting approval, so it outranks one that is known to work.
		if !turn.State.InTurn() || turn.State == status.Working && child.Calls != nil {
			turn.Status = status.Status{State: status.Working, Reason: "sub-agent", Since: child.Since}
			if child.Calls != nil {
				turn.State = status.Calling
			}
		}
	}
	return turn.Status, calls
}

type turnKey struct {
	path  string
	stamp store.Stamp
}

// turn returns how a file's last turn stands. For a file that cannot be read, that is unknown since no known time.
func (b *Board) turn(l *look, from store.Store, unit store.Unit, stamp store.Stamp) store.Turn {
	key := turnKey{path: unit.Path, stamp: stamp}
	turn, isKnown := b.turns[key]
	if !isKnown {
		var err error
		if turn, err = from.Turn(unit); err != nil {
			return store.Turn{Status: status.Status{State: status.Unknown}}
		}
	}
	// A file's records are only ever appended, which changes even a stamp that has not settled.
	// A database shows a commit only some time after its last write, and so is asked each time.
	if unit.Container == "" {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.turns[key] = turn
	}
	return turn.Now()
}

// mayHaveMovedOn is for an agent that leaves no sign of a change of session but the next one's records. It reports
// whether a session beside the claimed one has been written to more recently, other than one that is known to be open.
func (b *Board) mayHaveMovedOn(l *look, open catalog.Open) bool {
	if !open.IsClaim || open.Session.Path == "" || open.Process.Stopped {
		return false
	}
	isUnaccounted := func(path string) bool {
		return !slices.ContainsFunc(l.open, func(other catalog.Open) bool { return other.Session.Path == path })
	}
	return slices.ContainsFunc(b.Agents.Named(open.Agent).Store().WrittenBeside(open.Unit, open.Began), isUnaccounted)
}

// isBehind reports whether a session's process has turned to another one since, which its pane would then show.
func (l *look) isBehind(open catalog.Open) bool {
	usedAt := func(o catalog.Open) int64 {
		return max(o.Began.UnixMilli(), o.Switched.UnixMilli(), o.Session.Updated.UnixMilli())
	}
	return slices.ContainsFunc(l.open, func(other catalog.Open) bool {
		return other.Process.PID == open.Process.PID && other.Session != open.Session && usedAt(other) >= usedAt(open)
	})
}
