package codex

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"ompkit/internal/agent"
	"ompkit/internal/roots"
	"ompkit/internal/running/claims"
	"ompkit/internal/session"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/process"
)

const locksDir = "thread-writer-locks"

type evidence struct {
	grammar arguments.Grammar
	set     *roots.Set
	// held has the locks by home and thread. A home whose locks cannot be seen has no entry.
	held    map[string]map[string]threadLock
	written map[string]int
}

type threadLock struct {
	holder int
	made   time.Time
}

// Gather asks the kernel about each thread's lock. To try the lock itself could make Codex's own try fail.
func (a Agent) Gather(set *roots.Set, processes process.Table) agent.Evidence {
	e := evidence{grammar: a.Grammar(), set: set, written: processes.OpenFiles().Writing}
	e.held = map[string]map[string]threadLock{}
	locks := process.NewLocks(processes.OpenFiles())
	for _, home := range set.Homes(a.Name()) {
		dir, err := set.Trust.Admit(filepath.Join(home, locksDir))
		if err != nil || locks == nil {
			continue
		}
		entries, err := os.ReadDir(dir)
		if err != nil {
			continue
		}
		e.held[home] = heldLocks(locks, dir, entries)
	}
	return e
}

// heldLocks returns by thread those of a directory's entries on which a process has a lock. It never returns nil.
func heldLocks(locks *process.Locks, dir string, entries []os.DirEntry) map[string]threadLock {
	byThread := map[string]threadLock{}
	for _, entry := range entries {
		holder, held := locks.Holder(filepath.Join(dir, entry.Name()))
		if !held || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if info, err := entry.Info(); err == nil {
			thread := strings.TrimSuffix(entry.Name(), ".lock")
			byThread[thread] = threadLock{holder: holder, made: info.ModTime()}
		}
	}
	return byThread
}

// Life takes a thread's lock for proof, or else a descriptor on its file, which is all that an older Codex has.
func (e evidence) Life(s *session.Session) session.Life {
	return agent.LifeInHomes(s, func(home string) (life session.Life) {
		_, locked := e.held[home][s.ID]
		if locked || e.written[s.Path] != 0 {
			life.Running = session.Yes
		} else if e.held[home] != nil {
			life.Running = session.No
		}
		return life
	})
}

// Left looks for a thread that has been opened since the claim. The daemon does not say for which of its windows,
// but it keeps a thread for a minute after /new, so by then the claim's Codex has long had time to load its own.
func (e evidence) Left(claim *claims.Claim, s *session.Session) bool {
	const daemonKeeps = time.Minute
	for _, lock := range e.held[s.Root().Home] {
		if !lock.made.Before(claim.Since) && (claim.Covers(lock.holder) || time.Since(claim.Since) > daemonKeeps) {
			return true
		}
	}
	return false
}
