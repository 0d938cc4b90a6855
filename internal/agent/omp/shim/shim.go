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
	"ompkit/internal/store"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/exit"
)

// Reporter prints what does not stop the shim.
type Reporter interface {
	WarnSkipped([]store.Skip)
	Report(error) exit.Status
}

// Exec replaces this process with omp, which so keeps any claim of it. It never reads stdin.
// A launch that has a recipe to keep is run as a child instead.
func Exec(argv []string, reporter Reporter) error {
	program, err := child.Find(omp.Name)
	if err != nil {
		return err
	}
	args := omp.Parse(argv)
	argv = append([]string{omp.Name}, argv...)
	env := os.Environ()
	// planned is set if OMP is to get other arguments than the user's.
	var planned *resumption
	ref, found := omp.FindReference(args)
	switch {
	case launch.HasChecked(os.Getenv(launch.CheckedVariable), argv):
		env = slices.DeleteFunc(env, func(entry string) bool {
			return strings.HasPrefix(entry, launch.CheckedVariable+"=")
		})
	case found && ref.IsPath():
		planned, err = checkPath(ref, reporter)
	case found:
		planned, err = resume(ref, reporter)
	case omp.Continues(args):
		planned, err = checkContinued(args, reporter)
	case omp.Picks(args):
		err = checkPicker(args, reporter)
	}
	switch {
	case err != nil:
		return err
	case planned != nil && planned.needsSupervisor():
		_, err := planned.supervisor.Start(planned.Checked)
		return err
	case planned != nil:
		if err := planned.take(); err != nil {
			return err
		}
		argv = planned.Argv
		env = planned.Environ(env)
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
	return arguments.Line{omp.Join(args.Without(omp.RootFlags...))}
}
