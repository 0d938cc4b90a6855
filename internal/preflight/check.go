package preflight

import (
	"context"
	"slices"

	"ompkit/internal/agent/omp"
	"ompkit/internal/launch"
	"ompkit/internal/launch/consent"
	"ompkit/internal/session"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/process"
)

// PrepareAtOnce is Prepare for a caller with no screen, where a signal cancels the check.
func (p *Preflight) PrepareAtOnce(r Request) (Launch, error) {
	ctx, stop := process.UntilSignal(context.Background())
	prepared, err := p.Prepare(ctx, r)
	if sig := stop(); sig != 0 {
		return prepared, exit.Quietly(exit.Signalled(sig))
	}
	return prepared, err
}

// Prepare plans a request anew, as things are now, and checks it. Its error is a *Stop if the user can get past it.
func (p *Preflight) Prepare(ctx context.Context, r Request) (Launch, error) {
	if r.Resume != nil {
		confirmed, err := p.Confirm(r.Resume.Session)
		if err != nil {
			return Launch{}, err
		}
		r.Resume = &confirmed
	}
	planned, err := p.Review(r)
	if err != nil {
		return Launch{}, err
	}
	if err := p.Check(planned.Command); err != nil {
		return Launch{}, err
	}
	// A key on the command line serves models that no listing knows of.
	if r.Agent() != omp.Name || r.Unchecked || omp.Parse(r.Args).Has("--api-key") {
		return planned, nil
	}
	return planned, p.checkModel(ctx, r, planned)
}

// Review plans a request, and makes the checks for which no program has to be run.
func (p *Preflight) Review(r Request) (Launch, error) {
	if err := p.checkSession(r); err != nil {
		return Launch{}, err
	}
	planned, err := p.Plan(r)
	switch {
	case err != nil && r.NeedsDirectory() && exit.From(err).Status == exit.Failure:
		return Launch{}, &Stop{Reason: NoDirectory, cause: exit.From(err)}
	case err != nil:
		return Launch{}, err
	}
	if err := p.checkAccount(r, planned); err != nil {
		return Launch{}, err
	}
	if r.Agent() == omp.Name {
		planned.Consents, err = p.checkBroker(r, planned.Command)
	}
	return planned, err
}

// checkSession stops a resume that would split a conversation. A fork leaves its original as it is, and is not stopped.
func (p *Preflight) checkSession(r Request) error {
	target := r.Resume
	switch {
	case target == nil || r.Fork || target.By.Forks(r.Args):
	case target.Next != nil && !r.Continued:
		return &Stop{Reason: Continued, Next: target.Next, WayIn: target.Next.WayIn, cause: launch.AlreadyContinued(*target, p.Setup(r))}
	case target.Running == session.Running && !r.Running:
		return &Stop{Reason: Running, WayIn: target.WayIn, cause: launch.AlreadyRunning(*target, p.Setup(r))}
	case target.OnlyInJob && target.WayIn != nil:
		cause := exit.Errorf(exit.Failure, "%s is a background job that has had no prompt yet, and so cannot be resumed", target.Ref()).
			Hint("attach to it: %s", target.WayIn)
		return &Stop{Reason: OnlyInJob, WayIn: target.WayIn, cause: cause}
	}
	return nil
}

// checkAccount stops a launch that would make an account, or run an agent in the home of another.
func (p *Preflight) checkAccount(r Request, planned Launch) error {
	account := planned.Account
	if rival := p.Kit.Roots.Rival(planned.Agent, account); rival != "" && !r.SharedHome {
		cause := exit.Errorf(exit.Failure, "%s may be the home of %s, whose settings %s could change", account.Dir, rival, planned.Agent).
			Hint("--use-home runs %s there all the same, and is remembered", planned.Agent).
			Hint("if it is %s's, say so in the config: [[roots]] with provider = %[1]q and that home", rival)
		return &Stop{Reason: SharedHome, cause: cause}
	}
	if r.Resume == nil && planned.NewProfile() && !r.NewProfile {
		cause := exit.Errorf(exit.Failure, "OMP has no profile %q, and would create it with no logins", account.Profile).
			Hint("--create-profile goes ahead; omp-sessions --roots lists the profiles")
		return &Stop{Reason: NewProfile, cause: cause}
	}
	return nil
}

// checkBroker stops a launch in which a project would choose OMP's broker. It returns what the user has newly allowed.
func (p *Preflight) checkBroker(r Request, c child.Command) (allowed []consent.Consent, err error) {
	env := p.Kit.Env
	isSet := func(variable string) bool {
		return env.Get(variable) != "" || c.Set[variable] != "" || c.Secrets[variable] != ""
	}
	// The launch loads the first directory's files, and the check of its model those of the second.
	for _, dir := range slices.Compact([]string{c.Dir, env.Canonical(workingDir(c))}) {
		broker := omp.FindProjectBroker(p.Kit.Roots.Trust.ReadText, dir, isSet)
		if broker == nil || dir == env.Canonical(env.Home) { // The files at home are the user's own.
			continue
		}
		asked := consent.Consent{Kind: "broker", Subject: dir, Content: broker.Content}
		switch {
		case asked.Given(env):
		case r.ProjectBroker:
			allowed = append(allowed, asked)
		default:
			cause := exit.Errorf(exit.Failure, "%s, so the project would choose OMP's logins, and could get your broker's token", broker.Claim).
				Hint("--allow-broker lets it, until its .env files change; --vault NAME takes a broker of your own")
			return nil, &Stop{Reason: ProjectBroker, cause: cause}
		}
	}
	return allowed, nil
}
