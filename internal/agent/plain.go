package agent

import (
	"maps"
	"slices"
	"strings"

	"ompkit/internal/adapter"
	"ompkit/internal/store/logfile"
	"ompkit/internal/sys/exit"
)

// Plain is an agent that its adapter describes completely.
type Plain struct{ Spec *adapter.Adapter }

// Name returns the provider's name.
func (p Plain) Name() string { return p.Spec.Name }

// Adapter returns the agent's adapter.
func (p Plain) Adapter() *adapter.Adapter { return p.Spec }

// Refine leaves the metadata as the adapter found it.
func (Plain) Refine(*logfile.File, *logfile.Metadata) {}

// Continues is false: a session is one file.
func (Plain) Continues() bool { return false }

// Generation is the same for every file: none continues another.
func (Plain) Generation(string) string { return "" }

// Start passes the choice and the user's arguments.
func (p Plain) Start(request Request) (Invocation, error) {
	home := &p.Spec.Home
	if home.Env == "" && p.activeHome(request.Env) != request.Account().Dir {
		return Invocation{}, exit.Errorf(exit.Usage, "%s cannot be told to use %s, as its adapter has no home.env", p.Name(), request.Into.Dir)
	}
	call := p.Invoke(request, append(request.Choice.Args(p.Dials()), request.Args...))
	if request.Into.Home == "" && home.SessionDirEnv != "" {
		call.Set[home.SessionDirEnv] = request.Into.Dir
	}
	return call, p.RefuseConflicts(p.Grammar().Parse(request.Args))
}

// Resume fills in the adapter's arguments.
func (p Plain) Resume(request Request) (Invocation, error) {
	// Without a variable for its home, the agent looks for an ID only in the default one.
	outOfReach := p.Spec.Home.Env == "" && p.activeHome(request.Env) != request.Session.Account().Dir
	args, err := p.NameSession(request, outOfReach || request.Twin() != nil)
	if err != nil {
		return Invocation{}, err
	}
	if request.Choice != (Choice{}) || p.Forwarded(request.Args) != (Choice{}) {
		args = append(args, slices.DeleteFunc(slices.Clone(p.Spec.Dials.Resume), func(arg string) bool { return slices.Contains(request.Args, arg) })...)
	}
	forwarded := request.AnchorPaths(p.Grammar().Parse(request.Args), p.Spec.Arguments.Paths)
	return p.Invoke(request, slices.Concat(args, request.Choice.Args(p.Dials()), forwarded.Words())), p.RefuseConflicts(forwarded)
}

// Restore fills in the adapter's arguments for it.
func (p Plain) Restore(request Request) []Invocation {
	if p.Spec.Resume.Restore == nil {
		return nil
	}
	return []Invocation{p.Invoke(request, fill(p.Spec.Resume.Restore, request))}
}

// NameSession returns the arguments that tell the agent which session is meant:
// by its ID, or by its path where the ID could lead to another.
func (p Plain) NameSession(request Request, idMisleads bool) ([]string, error) {
	s, resume := request.Session, &p.Spec.Resume
	dashed := strings.HasPrefix(s.ID, "-")
	switch {
	case !idMisleads && !dashed, !strings.Contains(strings.Join(resume.Args, " "), "{id}"):
		return fill(resume.Args, request), nil
	case resume.ByPath != nil:
		return fill(resume.ByPath, request), nil
	}
	if twin := request.Twin(); twin != nil {
		return nil, exit.Errorf(exit.Ambiguous, "%s cannot be told which of two files with the ID %s to resume", p.Name(), s.ID).
			Hint("to resume %s", s.Path).
			Hint("first move %s out of %s", twin.Path, s.Root().Dir)
	}
	return nil, exit.Errorf(exit.Failure, "%s would not find the session by its ID %s, and its adapter has no resume.by_path", p.Name(), s.ID)
}

// Invoke returns an invocation in the session's own account, whatever the environment selects.
func (p Plain) Invoke(request Request, args []string) Invocation {
	account, home := request.Account(), &p.Spec.Home
	call := Invocation{Args: args, Set: map[string]string{}, Unset: slices.Clone(p.Spec.Resume.Unset)}
	maps.Copy(call.Set, account.Env)
	if home.Env != "" && call.Set[home.Env] == "" {
		call.Unset = append(call.Unset, home.Env)
	}
	if p.activeHome(request.Env) != account.Dir {
		call.Unset = append(call.Unset, home.Companions...)
	}
	return call
}

func fill(template []string, request Request) []string {
	// One pass, so that a value that looks like a placeholder stays as it is.
	values := strings.NewReplacer("{id}", request.Session.ID, "{path}", request.Session.Path, "{cwd}", request.Dir)
	args := make([]string, len(template))
	for i, arg := range template {
		args[i] = values.Replace(arg)
	}
	return args
}
