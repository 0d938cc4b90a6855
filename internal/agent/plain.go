package agent

import (
	"maps"
	"slices"

	"ompkit/internal/store/database"

	"ompkit/internal/adapter"
	"ompkit/internal/store"
	"ompkit/internal/store/logfile"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/exit"
)

// Plain is an agent that its adapter describes completely.
type Plain struct{ Spec *adapter.Adapter }

// Name returns the adapter's name.
func (p Plain) Name() string { return p.Spec.Name }

// Title returns the adapter's name, since an adapter has no other spelling of it.
func (p Plain) Title() string { return p.Spec.Name }

// Adapter returns the agent's adapter.
func (p Plain) Adapter() *adapter.Adapter { return p.Spec }

// Programs returns the adapter's command.
func (p Plain) Programs() []string { return []string{p.Spec.Command} }

// Store returns the files or the database that the adapter describes.
func (p Plain) Store() store.Store {
	switch {
	case !p.Spec.HasSessions():
		return nil
	case p.Spec.Database != nil:
		return &database.Store{Spec: p.Spec}
	}
	return &logfile.Store{Spec: p.Spec}
}

// Command goes by the adapter's [launch] for a new session, and by its [resume] for any other.
func (p Plain) Command(request Request) (Invocation, error) {
	if err := p.refuseUnnamedHome(request); err != nil {
		return Invocation{}, err
	}
	if request.Session == nil {
		return p.Start(request, nil)
	}
	return p.resume(request)
}

// Start returns the command for a new session, with some further arguments of ours ahead of the user's.
func (p Plain) Start(request Request, own []string) (Invocation, error) {
	home := &p.Spec.Home
	if request.Into != nil && home.Env == "" && p.activeHome(request.Env) != request.Account().Dir {
		return Invocation{}, exit.Errorf(exit.Usage,
			"%s cannot be told to use %s, as its adapter has no home.env", p.Name(), request.Into.Dir)
	}
	start, err := p.StartArgs(request, p.Grammar())
	if err != nil {
		return Invocation{}, err
	}
	command := p.InAccount(request, slices.Concat(start.Subcommand, request.Choice.Args(p.Dials()), own, start.Args))
	command.Stdin = start.Stdin
	if home.SessionDirEnv != "" && request.Into.Home == "" {
		command.Set[home.SessionDirEnv] = request.Into.Dir
	}
	return Invocation{Command: command, NewID: start.NewID}, nil
}

// InAccount returns a command with the variables of the request's account, whatever the environment selects.
func (p Plain) InAccount(request Request, args []string) child.Command {
	account := request.Account()
	home := &p.Spec.Home
	command := child.Command{
		Argv:  append([]string{request.Program}, args...),
		Dir:   request.Dir,
		Set:   map[string]string{},
		Unset: slices.Clone(p.Spec.Resume.Unset),
	}
	maps.Copy(command.Set, account.Env)
	for _, variable := range []string{home.Env, home.StoreEnv} {
		if variable != "" && command.Set[variable] == "" {
			command.Unset = append(command.Unset, variable)
		}
	}
	if home.Companions != nil && p.activeHome(request.Env) != account.Dir {
		command.Unset = append(command.Unset, home.Companions...)
	}
	return command
}
