package codex

import (
	"os"
	"path/filepath"
	"strings"

	"ompkit/internal/agent"
	"ompkit/internal/process"
	"ompkit/internal/roots"
	"ompkit/internal/session"
)

// Witness looks for each thread's lock in the kernel's table. To try the lock itself could make Codex's own try fail.
func (a Agent) Witness(set *roots.Set, written map[string]bool) agent.Witness {
	held, locks := map[string]map[string]bool{}, process.ReadLocks()
	for _, home := range set.Homes(a.Name()) {
		dir, err := set.Trust.Admit(filepath.Join(home, "thread-writer-locks"))
		entries, listErr := os.ReadDir(dir)
		if err != nil || listErr != nil || locks == nil {
			continue
		}
		held[home] = map[string]bool{}
		for _, entry := range entries {
			held[home][strings.TrimSuffix(entry.Name(), ".lock")] = locks.Held(filepath.Join(dir, entry.Name()))
		}
	}
	return func(s *session.Session) session.Life {
		return agent.Strongest(s, func(home string) (life session.Life) {
			if held[home][s.ID] || written[s.Path] { // an older Codex has only the descriptor
				life.Running = session.Running
			} else if held[home] != nil {
				life.Running = session.Stopped
			}
			return life
		})
	}
}
