package agent

import (
	"ompkit/internal/roots"
	"ompkit/internal/session"
)

// Witness says whether a session was running at the moment when it was made.
type Witness func(*session.Session) session.Life

// Witness knows nothing: an adapter has no way to prove that a process runs.
func (Plain) Witness(*roots.Set, map[string]bool) Witness {
	return func(*session.Session) session.Life { return session.Life{} }
}

// Strongest asks each home that reaches a session. One proof is enough, and it takes them all to rule it out.
func Strongest(s *session.Session, ask func(home string) session.Life) session.Life {
	strongest := session.Life{Running: session.Stopped}
	for _, root := range s.Roots {
		if life := ask(root.Home); life.Running == session.Running {
			return life
		} else if life.Running == session.Unproven {
			strongest = life
		}
	}
	return strongest
}
