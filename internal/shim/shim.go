// Package shim stands in front of omp, so that "omp --resume ID" finds the
// session in whichever root has it, and refuses an ID that is ambiguous.
package shim

import (
	"os"
	"path/filepath"
	"syscall"

	"ompkit/internal/agent/omp"
	"ompkit/internal/arguments"
	"ompkit/internal/catalog"
	"ompkit/internal/environ"
	"ompkit/internal/exit"
	"ompkit/internal/files"
	"ompkit/internal/launch"
	"ompkit/internal/process"
	"ompkit/internal/resolve"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/toolkit"
)

// Exec replaces this process with omp. It returns only an error, and never reads stdin.
func Exec(argv []string, warn func([]catalog.Skip)) error {
	program, err := launch.Find(omp.Name)
	if err != nil {
		return err
	}
	argv, env := append([]string{omp.Name}, argv...), os.Environ()
	args := omp.Parse(argv[1:])
	switch ref, found := omp.FindReference(args); {
	case !found:
	case ref.IsPath():
		if err := checkPath(ref); err != nil {
			return err
		}
	default:
		command, err := plan(ref, warn)
		if err != nil {
			return err
		}
		if err := os.Chdir(command.Dir); err != nil {
			return exit.Errorf(exit.Failure, "cannot run in %s: %s", command.Dir, files.Cause(err))
		}
		argv, env = command.Argv, command.Environ(env)
	}
	return exit.Errorf(exit.Failure, "cannot start %s: %v", program, syscall.Exec(program, argv, env))
}

func open(args arguments.Args) (*toolkit.Kit, error) {
	env, err := environ.Current()
	if err != nil {
		return nil, err
	}
	selector, env := omp.Narrow(env, args)
	return toolkit.Open(env, selector)
}

func checkPath(ref omp.Reference) error {
	kit, err := open(ref.Rest)
	if err != nil {
		return err
	}
	paths := []string{ref.Value}
	if cwd, given := ref.Rest.Last("--cwd"); given && !filepath.IsAbs(ref.Value) { // OMP goes there first
		paths = append(paths, filepath.Join(kit.Env.Canonical(cwd), ref.Value))
	}
	for _, path := range paths {
		if kit.Roots.Trust.Refuses(kit.Env.Canonical(path)) {
			return roots.Refusal(ref.Value)
		}
	}
	if path := kit.Env.Canonical(paths[len(paths)-1]); !ref.Fork && process.Writing()[path] {
		return refuseRunning(kit.Env, path, ref)
	}
	return nil
}

// refuseRunning looks in every root: OMP opens a path whatever the selectors say.
func refuseRunning(env environ.Env, path string, ref omp.Reference) error {
	kit, err := toolkit.Open(env, roots.Selector{})
	if err != nil {
		return err
	}
	if s, err := kit.Resolver().Resolve(resolve.Reference{Path: path}); err == nil {
		return launch.AlreadyRunning(kit.Target(s), launch.Setup{Args: omp.Join(ref.Rest.Without("--profile", "--session-dir"))})
	}
	return exit.Errorf(exit.Failure, "%s is being written, and a second agent on it could lose its turns", path).Hint("command omp goes ahead")
}

func plan(ref omp.Reference, warn func([]catalog.Skip)) (launch.Command, error) {
	reference, err := resolve.Parse(ref.Value)
	if err != nil {
		return launch.Command{}, err
	}
	kit, err := open(ref.Rest)
	if err != nil {
		return launch.Command{}, err
	}
	resolver := kit.Resolver()
	setup := launch.Setup{Env: kit.Env, Fork: ref.Fork, Args: omp.Join(ref.Rest.Without("--profile", "--session-dir"))}
	resolver.Suggest = func(s *session.Session, naming []string) string {
		if s.Provider != omp.Name {
			return launch.Setup{}.Suggest(naming)
		}
		if command, err := launch.Plan(kit.Target(s), setup); err == nil {
			return command.String()
		}
		return setup.Suggest(naming)
	}
	chosen, err := resolver.Resolve(reference)
	if err != nil {
		return launch.Command{}, err
	}
	warn(resolver.Unreadable(reference))
	target, err := kit.Confirm(chosen)
	if err != nil {
		return launch.Command{}, err
	}
	if target.Running == session.Running && !ref.Fork {
		return launch.Command{}, launch.AlreadyRunning(target, setup)
	}
	if ref.Fork { // the copy goes where an explicit --session-dir says
		setup.Args = omp.Join(ref.Rest)
	}
	if launch.NeedsDirectory(target.Row) {
		setup.In, _ = ref.Rest.Last("--cwd")
	}
	return launch.Plan(target, setup)
}
