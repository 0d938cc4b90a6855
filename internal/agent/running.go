package agent

import (
	"ompkit/internal/running/claims"
	"ompkit/internal/session"
)

// Evidence is what an agent's own files and processes showed at one moment.
type Evidence interface {
	// Life says whether the evidence proves a session to be open, or rules that out.
	Life(s *session.Session) session.Life
	// Left reports whether the agent that has a claim on a session is seen on another.
	// It is asked only about a session that Life does not find open.
	Left(claim *claims.Claim, s *session.Session) bool
	// Openings returns each session that the evidence proves to be open.
	Openings() []Opening
	// Places returns the paths at which new evidence would appear.
	Places() []string
}

// LifeInHomes asks each home that reaches a session. One proof is enough, and it takes them all to rule it out.
func LifeInHomes(s *session.Session, ask func(home string) session.Life) session.Life {
	strongest := session.Life{Running: session.No}
	for _, root := range s.Roots {
		life := ask(root.Home)
		if life.Running == session.Yes {
			return life
		}
		if life.Running == session.Unknown {
			strongest = life
		}
	}
	return strongest
}
