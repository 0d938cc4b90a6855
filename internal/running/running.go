// Package running is the one check of whether a session is open. It weighs
// what each agent leaves behind together with the claims of our own launches.
package running

import (
	"errors"
	"fmt"
	"os"

	"ompkit/internal/agent"
	"ompkit/internal/roots"
	"ompkit/internal/running/claims"
	"ompkit/internal/session"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/parallel"
	"ompkit/internal/sys/process"
)

// Survey is the evidence as it was at one moment.
type Survey struct {
	byAgent   map[string]agent.Evidence
	claims    []claims.Claim
	Processes process.Table
	set       *roots.Set
}

// Look gathers the evidence.
func Look(set *roots.Set, agents agent.Registry) *Survey {
	return LookAt(set, agents, process.NewTable())
}

// LookAt is Look with a table of processes that the caller has.
func LookAt(set *roots.Set, agents agent.Registry, processes process.Table) *Survey {
	// The claims are read first. An agent whose claim ends meanwhile has ended too.
	s := &Survey{set: set, byAgent: map[string]agent.Evidence{}, claims: claims.StoreOf(set.Env).Live()}
	s.Processes = processes
	gathered := make([]agent.Evidence, len(agents))
	parallel.Each(len(agents), func(i int) {
		if prober, canProve := agents[i].(agent.Prober); canProve {
			gathered[i] = prober.Gather(set, s.Processes)
		}
	})
	for i, evidence := range gathered {
		if evidence != nil {
			s.byAgent[agents[i].Name()] = evidence
		}
	}
	return s
}

// Life says whether a session is open.
func (s *Survey) Life(of *session.Session) session.Life {
	evidence := s.evidenceOf(of.Agent)
	life := evidence.Life(of)
	for i := range s.claims {
		if life.Running != session.Yes && s.claims[i].IsOn(of) && !evidence.Left(&s.claims[i], of) {
			life.Running = session.Yes
		}
	}
	return life
}

func (s *Survey) evidenceOf(agentName string) agent.Evidence {
	evidence := s.byAgent[agentName]
	if evidence != nil {
		return evidence
	}
	return noEvidence{}
}

// ErrOpen is the error for taking a session that is open.
var ErrOpen = errors.New("the session is running")

// Take claims a session for this process, unless it is open and force is false. Of several that try at once,
// only one finds it free. Any error but ErrOpen says that the session is free and no claim could be stored.
func Take(set *roots.Set, agents agent.Registry, s *session.Session, force bool) (claims.Claim, error) {
	claim := claims.Claim{Key: s.Key()}
	store := claims.StoreOf(set.Env)
	unlock, err := store.Lock()
	if err == nil {
		defer unlock()
	}
	if !force && Look(set, agents).Life(s).Running == session.Yes {
		return claim, ErrOpen
	}
	if err != nil {
		return claim, fmt.Errorf("cannot write %s: %s", store, files.Cause(err))
	}
	claim.Add(os.Getpid())
	return claim, store.Write(claim)
}

// noEvidence stands for an agent that leaves no evidence behind, so that its claims last as long as their processes.
type noEvidence struct{}

func (noEvidence) Openings() []agent.Opening                 { return nil }
func (noEvidence) Places() []string                          { return nil }
func (noEvidence) Life(*session.Session) session.Life        { return session.Life{} }
func (noEvidence) Left(*claims.Claim, *session.Session) bool { return false }
