package shim

import (
	"os"

	"ompkit/internal/agent/omp"
	"ompkit/internal/launch"
	"ompkit/internal/launch/restore"
	"ompkit/internal/launch/supervise"
	"ompkit/internal/machine/local"
	"ompkit/internal/resolve"
	"ompkit/internal/session"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
)

// resumption is a launch that has been checked.
type resumption struct {
	launch.Checked
	supervisor supervise.Supervisor
}

// needsSupervisor is true of any launch with a setup to keep, which a fork or the session after a /new must get too.
func (r *resumption) needsSupervisor() bool {
	return !r.NeedsOnlyArguments() || r.Recipe != nil && !r.Recipe.IsPlain()
}

// take claims the session for this process, stores what outlasts the launch, and moves to the session's directory.
func (r *resumption) take() error {
	planner := r.supervisor.Planner
	claim, err := planner.Claim(r.Checked, r.supervisor.Say)
	if err != nil {
		return err
	}
	if err := os.Chdir(r.Dir); err != nil {
		return exit.Errorf(exit.Failure, "cannot run in %s: %s", r.Dir, files.Cause(err))
	}
	r.supervisor.Remember(r.Checked, claim.Key)
	restore.NotesOf(planner.Env).WriteUnwatched(claim, r.Dir)
	return nil
}

// resume checks the launch of the session that an ID or a path names.
func resume(ref omp.Reference, reporter Reporter) (*resumption, error) {
	m, err := open(ref.Rest)
	if err != nil {
		return nil, err
	}
	planner := m.Planner()
	request := launch.Request{Bare: true, Fork: ref.Fork, ForkHere: ref.Fork, Args: withoutSelectors(ref.Rest)}
	target, err := find(m, ref.Value, request, reporter)
	if err != nil {
		return nil, err
	}
	request.Resume = &target
	if ref.Fork { // The copy goes where an explicit --session-dir says.
		request.Args = arguments.Line{omp.Join(ref.Rest)}
	}
	if target.LacksDirectory() {
		request.In, _ = ref.Rest.Last("--cwd")
	}

	checked, err := planner.CheckAtOnce(request)
	if err != nil {
		return nil, planner.ReferToCode(request, err)
	}
	// The shim has no setup of its own, so a session that it adds no flag to is left as unknown as it was.
	if target.Recipe.Recipe == nil && checked.Recipe.IsPlain() {
		checked.Recipe = nil
	}
	say := func(err error) { reporter.Report(err) }
	if target.Recipe.Recipe != nil && !target.Recipe.IsPlain() {
		say(exit.Errorf(exit.OK, "%s", checked.Recipe.Since(target.Recipe.Recipe)))
	}
	return &resumption{checked, supervise.Supervisor{Planner: planner, Place: m.Place, Stdin: os.Stdin, Say: say}}, nil
}

// find resolves an ID. Its errors suggest, for each candidate, the command that would open it with the same setup.
func find(m *local.Machine, id string, request launch.Request, reporter Reporter) (launch.Target, error) {
	reference, err := resolve.Parse(id)
	if err != nil {
		return launch.Target{}, err
	}
	resolver := m.Resolver()
	resolver.Suggest = func(s *session.Session, naming []string) string {
		if s.Agent != omp.Name {
			return launch.Request{}.Suggest(naming)
		}
		request.Resume = new(m.Target(s))
		if plan, err := m.Planner().Plan(request); err == nil && plan.NeedsOnlyArguments() {
			return plan.String()
		}
		return request.Suggest(naming)
	}
	chosen, err := resolver.Resolve(reference)
	if err != nil {
		return launch.Target{}, err
	}
	reporter.WarnSkipped(resolver.Unreadable(reference))
	return m.Target(chosen), nil
}
