package launch

import (
	"context"
	"strconv"

	"ompkit/internal/agent"
	"ompkit/internal/launch/consent"
	"ompkit/internal/launch/host"
	"ompkit/internal/session"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/process"
)

// Checked is a plan that may run.
type Checked struct {
	Plan
	// Consents are what the user has newly allowed, to be remembered once the launch goes ahead.
	Consents []consent.Consent

	// source is what was planned and checked.
	source Request
}

// Restores reports whether the launch reopens a session that was cut off.
func (c Checked) Restores() bool { return c.source.Restores }

// CheckAtOnce is Check for a caller with no screen, where a signal cancels it.
func (p *Planner) CheckAtOnce(r Request) (Checked, error) {
	ctx, stop := process.UntilSignal(context.Background())
	checked, err := p.Check(ctx, r)
	sig := stop()
	if sig != 0 {
		return Checked{}, exit.Quietly(exit.Signalled(sig))
	}
	return checked, err
}

// Check plans a request anew, as things are now, and checks it. Its error is a *Stop if the user can get past it.
func (p *Planner) Check(ctx context.Context, r Request) (Checked, error) {
	if r.Resume != nil {
		confirmed, err := p.System.Confirm(r.Resume.Session)
		if err != nil {
			return Checked{}, err
		}
		r.Resume = &confirmed
	}
	from := r.origin()
	if from != nil && (r.Handoff != nil || p.Forks(r) || from.Recipe.Recipe != nil || p.forgetsModel(r)) {
		from.Kept = p.Agents.Named(from.Agent).Kept(from.Session)
	}
	checked, err := p.Review(r)
	if err != nil {
		return Checked{}, err
	}
	if window := host.Named(checked.Host); window != nil {
		if _, err := p.System.Find(window.Program()); err != nil {
			return Checked{}, err
		}
	}
	if err := p.System.Check(checked.Command); err != nil {
		return Checked{}, err
	}
	if err := p.checkModel(ctx, r, checked.Plan); err != nil {
		return Checked{}, err
	}

	// A chat is made last, so that a refused launch leaves none behind. The request is then planned again with its ID.
	maker, makesChats := p.Agents.Named(r.Agent()).(agent.ChatMaker)
	if !makesChats || r.Resume != nil || r.Reopen != nil || r.Task.Headless || r.DryRun {
		return checked, nil
	}
	r.chat = maker.MakeChat(ctx, checked.Argv[0], checked.Dir)
	return p.Review(r)
}

// Review plans a request, and makes the checks for which no program has to be run.
func (p *Planner) Review(r Request) (Checked, error) {
	plan, err := p.Plan(r)
	// A wrong command line comes first, since no answer to a stop would get past it.
	if err != nil && exit.From(err).Status == exit.Usage {
		return Checked{}, err
	}
	if stop := p.checkSession(r); stop != nil {
		return Checked{}, stop
	}
	if err != nil {
		return Checked{}, err
	}
	checked := Checked{Plan: plan, source: r}
	checks := []func(*Checked) error{p.checkPrompt, p.checkHome, p.checkProfile, p.checkBroker, p.checkOwnModel}
	for _, check := range checks {
		if err := check(&checked); err != nil {
			return Checked{}, err
		}
	}
	return checked, nil
}

// checkSession stops a resume that would split a conversation. A fork leaves its original as it is, and is not stopped.
func (p *Planner) checkSession(r Request) *Stop {
	target := r.Resume
	switch {
	case target == nil || p.Forks(r):
		return nil
	case target.Next != nil && !r.Continued:
		return alreadyContinued(r)
	case target.Running == session.Yes && !r.Running:
		return AlreadyRunning(r)
	case target.OnlyInJob && target.WayIn != nil:
		return onlyInJob(target)
	}
	return nil
}

// checkPrompt refuses a project's prompt that the user has not allowed.
// Its error is no Stop, since no menu could show the whole prompt.
func (*Planner) checkPrompt(c *Checked) error {
	asked := c.source.ProjectPrompt
	if asked == nil {
		return nil
	}
	if !c.source.ProjectTask {
		return exit.Errorf(exit.Failure, "that prompt is new or has changed, so nothing was started").
			Hint("--allow-prompt runs it, and is remembered until it changes")
	}
	c.Consents = append(c.Consents, asked.consent)
	return nil
}

// checkHome stops a launch that would run an agent in the home of another.
func (p *Planner) checkHome(c *Checked) error {
	rival, certain := p.Roots.Rival(c.Agent, c.Account)
	if rival == "" || c.Account.Dir == "" {
		return nil
	}
	// The consent ends if the config comes to say that the home is the other agent's.
	asked := consent.Consent{
		Kind:    "home",
		Subject: c.Agent + ":" + c.Account.Dir,
		Content: strconv.FormatBool(certain),
	}
	allowed := p.obtainConsent(c, asked, c.source.SharedHome)
	if allowed {
		return nil
	}
	const message = "%s may be the home of %s, whose settings %s could change"
	cause := exit.Errorf(exit.Failure, message, c.Account.Dir, rival, c.Agent).
		Hint("--use-home runs %s there all the same, and is remembered", c.Agent).
		Hint("if it is %s's, say so in the config: [[roots]] with provider = %[1]q and that home", rival)
	return &Stop{Reason: SharedHome, cause: cause}
}

// checkProfile stops a launch that would make an account, as a mistyped name does.
func (p *Planner) checkProfile(c *Checked) error {
	if c.source.Resume != nil || c.source.NewProfile || !c.CreatesProfile() {
		return nil
	}
	title := p.Agents.Named(c.Agent).Title()
	const message = "%s has no profile %q, and would create it with no logins"
	cause := exit.Errorf(exit.Failure, message, title, c.Account.Profile).
		Hint("--create-profile goes ahead; omp-sessions --roots lists the profiles")
	return &Stop{Reason: NewProfile, cause: cause}
}

// checkBroker stops a launch in which a project would choose where the agent gets its logins.
func (p *Planner) checkBroker(c *Checked) error {
	tuner := p.Tuner(c.source)
	if tuner == nil {
		return nil
	}
	for _, broker := range tuner.ProjectBrokers(c.request, c.Command) {
		asked := consent.Consent{Kind: "broker", Subject: broker.Dir, Content: broker.Content}
		allowed := p.obtainConsent(c, asked, c.source.ProjectBroker)
		if !allowed {
			const message = "%s, so the project would have a say in %s's logins, and could get your broker's token"
			cause := exit.Errorf(exit.Failure, message, broker.Summary, tuner.Title()).
				Hint("--allow-broker lets it, until its .env files change; --vault NAME takes a broker of your own")
			return &Stop{Reason: ProjectBroker, cause: cause}
		}
	}
	return nil
}

// obtainConsent reports whether the user has allowed something, before or now. It adds a new consent to the launch's.
func (p *Planner) obtainConsent(c *Checked, asked consent.Consent, allowedNow bool) bool {
	if asked.Given(p.Env) {
		return true
	}
	if allowedNow {
		c.Consents = append(c.Consents, asked)
	}
	return allowedNow
}
