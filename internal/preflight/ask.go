package preflight

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"ompkit/internal/agent/omp"
	"ompkit/internal/launch"
	"ompkit/internal/roots"
	"ompkit/internal/sys/child"
)

// Login is whose models and usage a request has. Requests with equal ones get the same answers.
type Login struct{ account, vault string }

// Login returns a request's login.
func (p *Preflight) Login(r Request) Login {
	var account string
	if r.Resume != nil {
		account = fmt.Sprint(r.Resume.Account())
	} else if target, err := p.target(r); err == nil {
		account = fmt.Sprint(target.Into.Account)
	}
	return Login{account, r.Vault()}
}

// asking returns a launch in a request's account and vault, to derive a question from. It is
// at home: OMP loads a project's extensions to answer, and the user has yet to say that it may.
func (p *Preflight) asking(r Request) (child.Command, error) {
	target, err := p.target(r)
	if err != nil {
		return child.Command{}, err
	}
	if r.Resume != nil {
		target = launch.Target{By: target.By, Trust: target.Trust, Into: &roots.Root{Dir: target.Root().Dir, Account: target.Account()}}
	}
	switch {
	case r.Agent() != omp.Name:
		return child.Command{}, errors.New("only OMP can be asked")
	case r.Resume == nil && Launch{Root: target.Into, Account: target.Into.Account}.NewProfile():
		return child.Command{}, errors.New("the profile does not exist yet, and asking would create it")
	case p.Kit.Roots.Rival(omp.Name, target.Into.Account) != "":
		return child.Command{}, errors.New("the home may be another agent's, and asking could change it")
	}
	setup := launch.Setup{Env: p.Kit.Env, Commands: p.Kit.Config.Commands}
	if setup.Vault, err = p.Kit.Config.Vault(r.Vault()); err != nil {
		return child.Command{}, err
	}
	command, err := launch.Plan(target, setup)
	command.Dir = p.Kit.Env.Home
	return command, err
}

// Models asks OMP which models a request's login can use.
func (p *Preflight) Models(ctx context.Context, r Request) ([]omp.Model, error) {
	asking, err := p.asking(r)
	if err != nil {
		return nil, err
	}
	return p.askModels(ctx, asking)
}

// Usage asks OMP how much of its quotas a request's login has used.
func (p *Preflight) Usage(ctx context.Context, r Request) ([]omp.Limit, error) {
	asking, err := p.asking(r)
	if err != nil {
		return nil, err
	}
	return ask(ctx, p, asking, omp.AskUsage, omp.ParseUsage)
}

func (p *Preflight) askModels(ctx context.Context, c child.Command) ([]omp.Model, error) {
	return ask(ctx, p, c, omp.AskModels, omp.ParseModels)
}

// ask puts a question to OMP in the very environment of a command.
func ask[T any](ctx context.Context, p *Preflight, c child.Command, question string, parse func([]byte) (T, error)) (answer T, err error) {
	argv := slices.Clone(c.Argv[1:])
	if c.Overlay != nil { // it does not exist yet, and has no say in what is served
		i := slices.Index(argv, c.Overlay.Path)
		argv = slices.Delete(argv, i-1, i+1)
	}
	args, set := omp.Query(argv, question)
	maps.Copy(set, c.Set)
	c.Argv, c.Set = append([]string{c.Argv[0]}, args...), set
	output, err := p.Ask(ctx, c)
	if err == nil {
		answer, err = parse(output)
	}
	if err != nil {
		err = fmt.Errorf("omp %s: %w", question, err)
	}
	return answer, err
}
