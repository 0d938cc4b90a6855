package board

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"ompkit/internal/agent"
	"ompkit/internal/session/status"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/notify"
	"ompkit/internal/sys/process"
)

const (
	// firstFollowUp is the pause before the first look that follows a change. Each later pause is twice as long.
	// Some signs come after the notification, such as a lock on a new file or a pane's title.
	firstFollowUp = 100 * time.Millisecond
	// pollEvery is the pace of the checks for what no notification tells, such as Ctrl-Z or a moved window.
	pollEvery = 1750 * time.Millisecond
	// lookAnyway is the longest time between two looks, for what not even those checks see, such as a profile
	// that is made after its agent has started. A new agent is a reason to look by itself.
	lookAnyway = 5 * time.Minute
)

// waker says when to look again.
type waker struct {
	ctx     context.Context
	notices *notify.Watcher
	// ended is told when a process ends, and awaited has the way to stop waiting for each.
	ended   chan struct{}
	awaited map[int]context.CancelFunc

	last *look
	// lookedAt is when the last look began, and restUntil is the earliest time for the next.
	lookedAt, restUntil time.Time
	pause               time.Duration
	polls               int
	// programs are the agents' names for their processes.
	programs []string
	// settled has the processes of the last look that are not apt to take such a name yet.
	settled map[int]bool
	// stamps has the state of the last look's places.
	stamps files.Stamps
}

func newWaker(ctx context.Context, agents agent.Registry) *waker {
	w := &waker{
		ctx: ctx, notices: notify.New(), ended: make(chan struct{}, 1), awaited: map[int]context.CancelFunc{},
		pause: firstFollowUp,
	}
	for _, a := range agents.Listed() {
		w.programs = append(w.programs, a.Programs()...)
	}
	context.AfterFunc(ctx, w.notices.Close)
	return w
}

// follow makes a look, and from then on watches what that has gone by.
func (w *waker) follow(makeLook func() *look) *look {
	w.lookedAt = time.Now()
	w.last = makeLook()
	// A rest as long as the look keeps a stream of changes from taking a whole core.
	const maxRest = 25 * time.Millisecond
	w.restUntil = time.Now().Add(min(time.Since(w.lookedAt), maxRest))

	places := w.last.places
	w.notices.Watch(places)
	w.stamps = files.StampsOf(places)
	// An agent that runs in an interpreter takes its own name only once it has been loaded.
	const longestLoad = 10 * time.Second
	w.settled = map[int]bool{}
	for _, p := range w.last.survey.Processes.Running() {
		w.settled[p.PID] = time.Since(p.Started) > longestLoad || slices.Contains(w.programs, p.Name)
	}
	w.awaitEnds()
	return w.last
}

// places returns the paths whose changes could change a look.
func (b *Board) places(l *look) []string {
	places := slices.Concat(l.survey.Places(), b.reader.Awaited)
	for _, open := range l.open {
		if open.Session.Path == "" {
			places = append(places, open.Files...)
			continue
		}
		places = append(places, b.Agents.Named(open.Agent).Store().Places(open.Unit)...)
		if open.IsClaim && open.Unit.Container == "" {
			places = append(places, filepath.Dir(open.Session.Path))
		}
		for _, unit := range open.Subagents {
			places = append(places, unit.Path)
		}
	}
	return places
}

func (w *waker) awaitEnds() {
	awaited := map[int]context.CancelFunc{}
	for _, open := range w.last.open {
		pid := open.Process.PID
		switch {
		case awaited[pid] != nil:
		case w.awaited[pid] != nil:
			awaited[pid] = w.awaited[pid]
			delete(w.awaited, pid)
		default:
			awaited[pid] = w.awaitEnd(pid)
		}
	}
	for _, cancel := range w.awaited {
		cancel()
	}
	w.awaited = awaited
}

func (w *waker) awaitEnd(pid int) context.CancelFunc {
	ctx, cancel := context.WithCancel(w.ctx)
	go func() {
		if process.AwaitEnd(ctx, pid) {
			select {
			case w.ended <- struct{}{}:
			case <-ctx.Done():
			}
		}
	}()
	return cancel
}

// await waits for a reason to look again, and reports false once the watch is over.
func (w *waker) await() bool {
	for {
		isFollowUp := w.pause < pollEvery
		pause := min(w.pause, pollEvery)
		w.pause = 2 * pause
		select {
		case <-w.ctx.Done():
			return false
		case <-w.notices.Woken:
		case <-w.ended:
		case <-time.After(pause):
			if isFollowUp || w.isLookDue() {
				return true
			}
			if !w.hasChanged() {
				continue
			}
		}
		time.Sleep(time.Until(w.restUntil))
		w.notices.Take()
		w.pause = firstFollowUp
		return true
	}
}

// isLookDue reports whether something may have happened of which there is no sign in the places that are watched.
func (w *waker) isLookDue() bool {
	if time.Since(w.lookedAt) > lookAnyway || slices.ContainsFunc(process.All(), w.isNewAgent) {
		return true
	}
	if slices.ContainsFunc(w.last.entries, func(e Entry) bool { return e.Reason == starting }) {
		return true
	}
	if slices.ContainsFunc(w.last.entries, w.hasOutlastedAnswer) {
		return true
	}
	// An agent without a terminal shows only once it has opened its file, and nothing tells of that.
	const longestFirstAnswer = 2 * time.Minute
	return slices.ContainsFunc(w.last.survey.Processes.Named(w.programs...), func(p process.Info) bool {
		return time.Since(p.Started) < longestFirstAnswer && !w.last.isAccountedFor(p)
	})
}

// hasOutlastedAnswer reports whether a turn has, since the last look, come to be silent for too long.
func (w *waker) hasOutlastedAnswer(e Entry) bool {
	doubtedAt := e.Since.Add(usualAnswer)
	return e.State == status.Working && w.lookedAt.Before(doubtedAt) && time.Now().After(doubtedAt)
}

// isNewAgent reports whether a process has an agent's name, and did not at the last look.
func (w *waker) isNewAgent(id string) bool {
	pid, _ := strconv.Atoi(id)
	if w.settled[pid] {
		return false
	}
	p, _ := process.Lookup(pid)
	return slices.Contains(w.programs, p.Name)
}

// hasChanged looks for a change at a small part of the cost of a look.
func (w *waker) hasChanged() bool {
	for _, open := range w.last.open {
		now, _ := process.Lookup(open.Process.PID)
		if now.Start != open.Process.Start || now.Stopped != open.Process.Stopped {
			return true
		}
	}
	if w.stamps.Changed() {
		return true
	}
	// To ask tmux costs more than all else. While no title can have changed, it tells only of a moved window.
	const askTmuxEvery = 4
	w.polls++
	isWorthAsking := w.polls%askTmuxEvery == 0 || slices.ContainsFunc(w.last.entries, hasJustDrawn)
	return isWorthAsking && w.last.panes.Changed()
}

// hasJustDrawn reports whether a session has lately written to its pane, which is how it sets a title.
func hasJustDrawn(e Entry) bool {
	const lately = 12 * time.Second // Linux dates a terminal's output only to within 8 s.
	if e.Pane == nil {
		return false
	}
	terminal, err := os.Stat(e.Terminal)
	return err == nil && time.Since(terminal.ModTime()) < lately
}
