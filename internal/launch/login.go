package launch

import (
	"context"
	"errors"
	"fmt"

	"ompkit/internal/agent"
	"ompkit/internal/roots"
	"ompkit/internal/sys/child"
)

// Login is the account and the vault that decide a request's models and usage. Equal logins get the same answers.
type Login struct{ account, vault string }

// Login returns a request's login.
func (p *Planner) Login(r Request) Login {
	root, err := p.rootOfLogin(r)
	if err != nil {
		return Login{vault: r.Vault()}
	}
	return Login{account: fmt.Sprint(root.Account), vault: r.Vault()}
}

// rootOfLogin returns a root with the account that a Tuner's request runs in.
func (p *Planner) rootOfLogin(r Request) (*roots.Root, error) {
	tuner := p.Tuner(r)
	switch {
	case tuner == nil:
		return nil, errors.New("this agent cannot be asked")
	case r.Resume != nil:
		return &roots.Root{Dir: r.Resume.Root().Dir, Account: r.Resume.Account()}, nil
	}
	return p.destinationOf(r, tuner)
}

// Models asks a Tuner which models a request's login can use.
func (p *Planner) Models(ctx context.Context, r Request) ([]agent.Model, error) {
	return askAtHome(ctx, p, r, agent.AskModels, agent.Tuner.ParseModels)
}

// Usage asks a Tuner how much of its quotas a request's login has used.
func (p *Planner) Usage(ctx context.Context, r Request) ([]agent.Limit, error) {
	return askAtHome(ctx, p, r, agent.AskUsage, agent.Tuner.ParseUsage)
}

// askAtHome puts a question outside the project, since the user has yet to say that its code may run.
func askAtHome[T any](
	ctx context.Context, p *Planner, r Request, q agent.Question, parse func(agent.Tuner, []byte) ([]T, error),
) ([]T, error) {
	launch, err := p.launchInLogin(r)
	if err != nil {
		return nil, err
	}
	tuner := p.Tuner(r)
	parseOutput := func(output []byte) ([]T, error) { return parse(tuner, output) }
	answer, err := ask(ctx, p, tuner.Ask(q, launch, p.Env.Home), parseOutput)
	if err != nil {
		return nil, failedToAsk(tuner, q, err)
	}
	return answer, nil
}

// launchInLogin returns the command from which a question is derived.
// It has a request's account and vault, and nothing else of the request.
func (p *Planner) launchInLogin(r Request) (child.Command, error) {
	root, err := p.rootOfLogin(r)
	if err != nil {
		return child.Command{}, err
	}
	login := Checked{Plan: Plan{Agent: r.Agent(), Root: root, Account: root.Account}}
	if r.Resume == nil && login.CreatesProfile() {
		return child.Command{}, errors.New("the profile does not exist yet, and asking would create it")
	}
	if err := p.checkHome(&login); err != nil {
		return child.Command{}, errors.New("the home may be another agent's, and asking could change it")
	}
	vault, err := p.vault(r)
	if err != nil {
		return child.Command{}, err
	}
	tuner := p.Tuner(r)
	call, err := tuner.Command(agent.Request{
		Into:     root,
		Vault:    vault,
		Program:  p.Program(tuner),
		Env:      p.Env,
		Dir:      p.Env.Home,
		ReadText: p.Roots.Trust.ReadText,
	})
	return call.Command, err
}

func ask[T any](ctx context.Context, p *Planner, question child.Command, parse func([]byte) ([]T, error)) ([]T, error) {
	output, err := p.System.Ask(ctx, question)
	if err != nil {
		return nil, err
	}
	return parse(output)
}

func failedToAsk(tuner agent.Tuner, question agent.Question, err error) error {
	return fmt.Errorf("%s %s: %w", tuner.Name(), question, err)
}
