// Package shim stands in front of omp, so that "omp --resume ID" finds the session in whichever
// root has it, refuses an ID that is ambiguous, and makes the checks that code --resume makes.
package shim

import (
	"os"
	"syscall"

	"ompkit/internal/agent/omp"
	"ompkit/internal/catalog"
	"ompkit/internal/launch"
	"ompkit/internal/machine/local"
	"ompkit/internal/preflight"
	"ompkit/internal/resolve"
	"ompkit/internal/session"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
)

// Reporter prints what does not stop the shim.
type Reporter interface {
	WarnSkipped([]catalog.Skip)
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
	case found && ref.IsPath():
		err = checkPath(ref, reporter)
	case found:
		var command child.Command
		if command, err = resume(ref, reporter); err == nil {
			argv = command.Argv
			env = command.Environ(env)
		}
	case omp.Continues(args):
		err = checkContinued(args, reporter)
	}
	if err != nil {
		return err
	}
	return exit.Errorf(exit.Failure, "cannot start %s: %v", program, syscall.Exec(program, argv, env))
}

// open returns the toolkit as OMP's own arguments and variables narrow it.
func open(args arguments.Args) (*local.Machine, error) {
	env, err := environ.Current()
	if err != nil {
		return nil, err
	}
	selector, env := omp.Narrow(env, args)
	kit, err := local.Open(env, selector)
	if err != nil {
		return nil, err
	}
	kit.Config.Commands = nil // The user has typed omp, and means that.
	return kit, nil
}

// withoutSelectors returns the arguments that a command which names the session exactly still needs.
func withoutSelectors(args arguments.Args) []string {
	return omp.Join(args.Without("--profile", "--session-dir"))
}

// resume checks and claims the session that an ID names, moves to its directory, and returns the command for it.
func resume(ref omp.Reference, reporter Reporter) (child.Command, error) {
	kit, err := open(ref.Rest)
	if err != nil {
		return child.Command{}, err
	}
	checks := preflight.New(kit)
	request := preflight.Request{Plain: true, Fork: ref.Fork, Args: withoutSelectors(ref.Rest)}
	target, err := find(kit, ref.Value, checks.Setup(request), reporter)
	if err != nil {
		return child.Command{}, err
	}
	request.Resume = &target
	if ref.Fork { // The copy goes where an explicit --session-dir says.
		request.Args = omp.Join(ref.Rest)
	}
	if launch.NeedsDirectory(target.Row) {
		request.In, _ = ref.Rest.Last("--cwd")
	}

	prepared, err := checks.PrepareAtOnce(request)
	if err != nil {
		return child.Command{}, checks.ReferToCode(request, err)
	}
	if _, err := checks.Claim(prepared, func(err error) { reporter.Report(err) }); err != nil {
		return child.Command{}, err
	}
	if err := os.Chdir(prepared.Dir); err != nil {
		return child.Command{}, exit.Errorf(exit.Failure, "cannot run in %s: %s", prepared.Dir, files.Cause(err))
	}
	return prepared.Command, nil
}

// find resolves an ID. Its errors suggest, for each candidate, the command that would open it with the same setup.
func find(kit *local.Machine, id string, setup launch.Setup, reporter Reporter) (launch.Target, error) {
	reference, err := resolve.Parse(id)
	if err != nil {
		return launch.Target{}, err
	}
	resolver := kit.Resolver()
	resolver.Suggest = func(s *session.Session, naming []string) string {
		if s.Agent != omp.Name {
			return launch.Setup{}.Suggest(naming)
		}
		if command, err := launch.Plan(kit.Target(s), setup); err == nil {
			return command.String()
		}
		return setup.Suggest(naming)
	}
	chosen, err := resolver.Resolve(reference)
	if err != nil {
		return launch.Target{}, err
	}
	reporter.WarnSkipped(resolver.Unreadable(reference))
	return kit.Target(chosen), nil
}
