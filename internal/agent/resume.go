package agent

import (
	"slices"
	"strings"

	"ompkit/internal/sys/child"
	"ompkit/internal/sys/exit"
)

// resume returns the command that opens the request's session, by the adapter's [resume].
func (p Plain) resume(request Request) (Invocation, error) {
	// Without a variable for its home, the agent looks for an ID only in the default one.
	outOfReach := p.Spec.Home.Env == "" && p.activeHome(request.Env) != request.Session.Account().Dir
	naming, err := p.NameSession(request, outOfReach || request.Twin() != nil)
	if err != nil {
		return Invocation{}, err
	}
	forwarded := request.AnchorPaths(p.Grammar().Parse(request.Args), p.Spec.Arguments.Paths)
	// The words behind a "--" can become a flag that is refused.
	if err := p.RefuseConflicts(p.Grammar().Parse(p.words(forwarded))); err != nil {
		return Invocation{}, err
	}
	if p.Spec.Dials.OnlyNew && (request.Choice != Choice{} || p.Forwarded(request.Args) != Choice{}) {
		const message = "%s would ignore the choice, and keep the session's model"
		return Invocation{}, exit.Errorf(exit.Usage, message, p.Name()).
			Hint("leave it out, and choose the model inside %s", p.Name())
	}
	var newID string
	var clue Clue
	switch flag := p.launch().IDFlag; {
	case flag == "" || !request.Fork:
	// An agent that refuses the flag on a resume chooses the ID of a fork itself.
	case slices.Contains(p.refusedOnResume(), flag):
		clue.Parent = request.Session.File()
	default:
		newID, _ = forwarded.Last(flag)
		if newID == "" {
			newID = request.ID
			naming = append(naming, flag, newID)
		}
	}
	forChoice := p.ForChoice(request, p.Forwarded(request.Args))
	args := slices.Concat(naming, forChoice, request.Choice.Args(p.Dials()), p.words(forwarded))
	return Invocation{Command: p.InAccount(request, args), NewID: newID, Clue: clue}, nil
}

// CanFork reports whether the adapter has a way to go on in a copy of a session.
func (p Plain) CanFork() bool { return p.Spec.Resume.Fork != nil || p.Spec.Resume.Forks != nil }

// naming returns the adapter's arguments that name a session by its ID and by its path, for a resume or a fork.
func (p Plain) naming(request Request) (usual, byPath []string, _ error) {
	resume := &p.Spec.Resume
	switch {
	case !request.Fork:
		return resume.Args, resume.ByPath, nil
	case !p.CanFork():
		return nil, nil, p.lacks("fork a session", "resume.fork")
	case resume.Fork != nil:
		return resume.Fork, nil, nil
	case resume.ByPath == nil:
		return slices.Concat(resume.Args, resume.Forks[:1]), nil, nil
	}
	return slices.Concat(resume.Args, resume.Forks[:1]), slices.Concat(resume.ByPath, resume.Forks[:1]), nil
}

// ForChoice returns what else a resume needs for a choice to take effect, be it the request's or a forwarded one.
func (p Plain) ForChoice(request Request, forwarded Choice) []string {
	if request.Choice == (Choice{}) && forwarded == (Choice{}) {
		return nil
	}
	alreadyGiven := func(arg string) bool { return slices.Contains(request.Args, arg) }
	return slices.DeleteFunc(slices.Clone(p.Spec.Dials.Resume), alreadyGiven)
}

// Restore returns the command in the adapter's resume.restore, or nil if it has none.
func (p Plain) Restore(request Request) []child.Command {
	if p.Spec.Resume.Restore == nil {
		return nil
	}
	return []child.Command{p.InAccount(request, fill(p.Spec.Resume.Restore, request))}
}

// NameSession returns the arguments that tell the agent which session is meant:
// by its ID, or by its path where the ID could lead to another.
func (p Plain) NameSession(request Request, idMisleads bool) ([]string, error) {
	s := request.Session
	usual, byPath, err := p.naming(request)
	if err != nil {
		return nil, err
	}
	usesID := strings.Contains(strings.Join(usual, " "), "{id}")
	isMisread := strings.HasPrefix(s.ID, "-") || p.Spec.Resume.MisreadIDs.Matches(s.ID)
	switch {
	case !usesID, !idMisleads && !isMisread:
		return fill(usual, request), nil
	case byPath != nil:
		return fill(byPath, request), nil
	}
	if twin := request.Twin(); twin != nil {
		return nil, exit.Errorf(exit.Ambiguous,
			"%s cannot be told which of two files with the ID %s to resume", p.Name(), s.ID).
			Hint("to resume %s", s.Path).
			Hint("first move %s out of %s", twin.Path, s.Root().Dir)
	}
	return nil, exit.Errorf(exit.Failure,
		"%s would not find the session by its ID %s, and its adapter has no resume.by_path", p.Name(), s.ID)
}

// fill returns an adapter's arguments with the request's values in place of the placeholders.
func fill(template []string, request Request) []string {
	// All are replaced in one pass, so that a value that looks like a placeholder stays as it is.
	values := strings.NewReplacer("{id}", request.Session.ID, "{path}", request.Session.File(), "{cwd}", request.Dir)
	args := make([]string, len(template))
	for i, arg := range template {
		args[i] = values.Replace(arg)
	}
	return args
}
