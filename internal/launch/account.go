package launch

import (
	"cmp"
	"slices"
	"strings"

	"ompkit/internal/agent"
	"ompkit/internal/launch/dials"
	"ompkit/internal/roots"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
)

// CreatesProfile reports whether the agent would have to create the account.
func (p Plan) CreatesProfile() bool {
	return p.Account.IsNamed() && !files.MayExist(p.Account.Dir) && (p.Root.Home == "" || !files.MayExist(p.Root.Home))
}

// DescribeAccount names the account of a plan that has a root, and what in the caller's environment has chosen it.
func (p Plan) DescribeAccount() string {
	account := "profile " + cmp.Or(p.Root.Profile, p.Account.Profile, roots.DefaultProfile)
	hasNoName := strings.HasPrefix(p.Root.Origin, "$") && p.Root.Profile == roots.DefaultProfile
	switch {
	case p.CreatesProfile():
		account = "new profile " + p.Account.Profile
	case hasNoName && p.Root.Why != "":
		return p.Root.Why
	}
	if p.Root.Why == "" {
		return account
	}
	return account + ", " + p.Root.Why
}

// destinationOf returns the root of a request's new session.
func (p *Planner) destinationOf(r Request, a agent.Agent) (*roots.Root, error) {
	if r.Reopen != nil {
		return p.destination(a, r.Reopen.Root)
	}
	dialled := r.Dials.Accounts[a.Name()]
	if dialled == "" {
		return p.destination(a, "")
	}
	for _, root := range p.Accounts(a) {
		if root.Dir == dialled {
			return root, nil
		}
	}
	return nil, exit.Errorf(exit.Failure, "the account that the launcher was left on is gone: %s", dialled).
		Hint("turn its account dial, or give --profile")
}

// Accounts returns the roots of an agent's profiles and homes, which a new session can be started in.
func (p *Planner) Accounts(a agent.Agent) (accounts []*roots.Root) {
	for _, root := range p.Roots.Readable(a.Name()) {
		isKnown := slices.ContainsFunc(accounts, func(known *roots.Root) bool { return known.Dir == root.Dir })
		if root.Home != "" && !isKnown {
			accounts = append(accounts, root)
		}
	}
	return accounts
}

// UsualAccount returns the root that the flags and the variables choose for an agent's new session, or nil.
func (p *Planner) UsualAccount(a agent.Agent) *roots.Root {
	root, _ := p.destination(a, "")
	return root
}

// withoutOutranked returns the dials without each remembered account for which a flag or a variable chooses another.
func (p *Planner) withoutOutranked(d dials.Dials) dials.Dials {
	for name := range d.Accounts {
		a := p.Agents.Named(name)
		if a == nil {
			continue
		}
		usual := p.UsualAccount(a)
		if p.Roots.Selector.NamesRoot() || usual == nil || usual.ByVariable {
			d = d.WithAccount(name, "")
		}
	}
	return d
}

// destination returns the root of a new session. With a launch record's root, it returns that one if it is the user's.
func (p *Planner) destination(a agent.Agent, recordedRoot string) (*roots.Root, error) {
	set := *p.Roots
	if recordedRoot != "" {
		set.Selector.Root = p.Env.Canonical(recordedRoot)
	}
	root, err := a.Destination(&set)
	switch {
	case err != nil && recordedRoot != "":
		return nil, exit.Errorf(exit.From(err).Status, "the root of that launch is not one of yours: %s", recordedRoot).
			Hint("if it should be, add it to the [[roots]] of your config")
	case err != nil:
		return nil, err
	case root != nil && set.Trust.RefusesRoot(root):
		return nil, roots.Refusal("the root " + root.Dir)
	}
	return root, nil
}
