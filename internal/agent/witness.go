package agent

import (
	"ompkit/internal/roots"
	"ompkit/internal/running/claims"
	"ompkit/internal/session"
)

// Witness is what an agent's own files and processes showed at one moment.
type Witness interface {
	// Life says whether they prove a session to be open, or rule that out.
	Life(s *session.Session) session.Life
	// Left reports whether the agent that has a claim on a session is seen on another.
	// It is asked only about a session that Life does not find open.
	Left(claim *claims.Claim, s *session.Session) bool
}

// NoWitness is that of an agent which leaves nothing behind to go by.
type NoWitness struct{}

// Life is never proven.
func (NoWitness) Life(*session.Session) session.Life { return session.Life{} }

// Left is never seen, so a claim lasts as long as its process.
func (NoWitness) Left(*claims.Claim, *session.Session) bool { return false }

// Witness returns NoWitness, since an adapter has no way to prove that a process runs.
func (Plain) Witness(*roots.Set, map[string]bool) Witness { return NoWitness{} }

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
