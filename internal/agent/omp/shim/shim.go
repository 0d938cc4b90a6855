// Package shim stands in front of omp, so that "omp --resume ID" finds the session in whichever
// root has it, refuses an ID that is ambiguous, and makes the checks that code --resume makes.
package shim

import (
	"os"
	"slices"
	"strings"
	"syscall"

	"ompkit/internal/agent/omp"
	"ompkit/internal/launch"
	"ompkit/internal/machine/local"
	"ompkit/internal/resolve"
	"ompkit/internal/session"
	"ompkit/internal/store"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
)

// Reporter prints what does not stop the shim.
type Reporter interface {
	WarnSkipped([]store.Skip)
	Report(error) exit.Status
}

// Exec replaces this process with omp, which so keeps any claim of it. It returns only an error, and never reads stdin.
func Exec(argv []string, reporter Reporter) error {
	program, err := child.Find(omp.Name)
	if err != nil {
		return err
	}
	args := omp.Parse(argv)
	argv = append([]string{omp.Name}, argv...)
	env := os.Environ()
	ref, found := omp.FindReference(args)
	switch {
	case launch.HasChecked(os.Getenv(launch.CheckedVariable), argv):
		env = slices.DeleteFunc(env, func(entry string) bool {
			return strings.HasPrefix(entry, launch.CheckedVariable+"=")
		})
	case found && ref.IsPath():
		err = checkPath(ref, reporter)
	case found:
		var command child.Command
		if command, err = resume(ref, reporter); err != nil {
			return err
		}
		argv = command.Argv
		env = command.Environ(env)
	case omp.Continues(args):
		err = checkContinued(args, reporter)
	}
	if err != nil {
		return err
	}
	err = syscall.Exec(program, argv, env)
	return exit.Errorf(exit.Failure, "cannot start %s: %v", program, err)
}

// open returns the machine as OMP's own arguments and variables narrow it.
func open(args arguments.Args) (*local.Machine, error) {
	env, err := environ.Current()
	if err != nil {
		return nil, err
	}
	selector, env := omp.Narrow(env, args)
	m, err := local.Open(env, selector)
	if err != nil {
		return nil, err
	}
	m.Config.Commands = nil // The user has typed omp, and means that.
	return m, nil
}

// withoutSelectors returns the arguments that a command which names the session exactly still needs.
func withoutSelectors(args arguments.Args) arguments.Line {
	return arguments.Line{omp.Join(args.Without("--profile", "--session-dir"))}
}

// resume checks and claims the session that an ID names, moves to its directory, and returns the command for it.
func resume(ref omp.Reference, reporter Reporter) (child.Command, error) {
	m, err := open(ref.Rest)
	if err != nil {
		return child.Command{}, err
	}
	planner := m.Planner()
	request := launch.Request{Bare: true, Fork: ref.Fork, Args: withoutSelectors(ref.Rest)}
	target, err := find(m, ref.Value, request, reporter)
	if err != nil {
		return child.Command{}, err
	}
	request.Resume = &target
	if ref.Fork { // The copy goes where an explicit --session-dir says.
		request.Args = arguments.Line{omp.Join(ref.Rest)}
	}
	if target.LacksDirectory() {
		request.In, _ = ref.Rest.Last("--cwd")
	}

	prepared, err := planner.CheckAtOnce(request)
	if err != nil {
		return child.Command{}, planner.ReferToCode(request, err)
	}
	if _, err := planner.Claim(prepared, func(err error) { reporter.Report(err) }); err != nil {
		return child.Command{}, err
	}
	if err := os.Chdir(prepared.Dir); err != nil {
		return child.Command{}, exit.Errorf(exit.Failure, "cannot run in %s: %s", prepared.Dir, files.Cause(err))
	}
	return prepared.Command, nil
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
		if plan, err := m.Planner().Plan(request); err == nil {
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
