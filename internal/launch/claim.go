package launch

import (
	"errors"
	"fmt"

	"ompkit/internal/running"
	"ompkit/internal/running/claims"
	"ompkit/internal/session"
	"ompkit/internal/sys/exit"
)

// Claim takes a launch's session for this process. It is the last check, since another launch may have
// begun during the others. A claim that cannot be stored costs only its proof, and goes to warn.
// For a new session it stores nothing, and returns the claim that is to be held once the agent runs.
func (p *Planner) Claim(c Checked, warn func(error)) (claims.Claim, error) {
	if c.Reopens == nil {
		key := session.Key{Agent: c.Agent, ID: c.SessionID}
		if c.Root != nil {
			key.Root = c.Root.Dir
		}
		return claims.Claim{Key: key}, nil
	}
	claim, taken := p.ClaimSession(c.Reopens, c.source.Running, warn)
	switch {
	case taken:
		return claim, nil
	case c.source.Resume != nil:
		return claim, AlreadyRunning(c.source)
	}
	const message = "the chat %s is running, and a second agent on it could mix up its turns"
	return claim, exit.Errorf(exit.Failure, message, c.SessionID).Hint("--force goes ahead")
}

// ClaimSession is Claim for a session that the agent opens by itself. It reports false if that is running.
func (p *Planner) ClaimSession(s *session.Session, force bool, warn func(error)) (claims.Claim, bool) {
	claim, err := running.Take(p.Roots, p.Agents, s, force)
	if errors.Is(err, running.ErrOpen) {
		return claim, false
	}
	if err != nil {
		warn(fmt.Errorf("nothing marks this session as running: %w", err))
	}
	return claim, true
}
