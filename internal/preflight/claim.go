package preflight

import (
	"errors"
	"fmt"

	"ompkit/internal/running"
	"ompkit/internal/running/claims"
)

// Claim takes a launch's session for this process. It is the last check, since another launch may have
// begun during the others. A claim that cannot be stored costs only its proof, and goes to warn.
// For a new session it stores nothing, and returns the claim that is to be held once the agent runs.
func (p *Preflight) Claim(l Launch, warn func(error)) (claims.Claim, error) {
	if l.Takes == nil {
		claim := claims.Claim{Agent: l.Agent, ID: l.SessionID}
		if l.Root != nil {
			claim.Root = l.Root.Dir
		}
		return claim, nil
	}
	claim, err := running.Take(p.Kit.Roots, p.Kit.Agents, l.Takes, l.Force)
	if errors.Is(err, running.ErrOpen) {
		return claim, l.Taken
	}
	if err != nil {
		warn(fmt.Errorf("nothing marks this session as running: %w", err))
	}
	return claim, nil
}
