package omp

import (
	"ompkit/internal/agent"
	"ompkit/internal/roots"
	"ompkit/internal/session"
)

// Witness looks for a descriptor on the file. OMP opens one only when it first appends, so none proves nothing.
func (Agent) Witness(_ *roots.Set, written map[string]bool) agent.Witness {
	return func(s *session.Session) (life session.Life) {
		if written[s.Path] {
			life.Running = session.Running
		}
		return life
	}
}
