package launch

import (
	"slices"

	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
)

// AlreadyRunning returns the error for resuming a session that is running, with the commands that get past it.
func AlreadyRunning(target Target, setup Setup) *exit.Error {
	failure := exit.Errorf(exit.Failure, "%s is running, and a second agent on it could lose or mix up its turns", target.Ref()).
		Hint("follow it: omp-tail %s", printable.Shell(target.Naming...))
	if target.WayIn != nil {
		failure = failure.Hint("attach to it: %s", target.WayIn)
	}
	setup.Args = slices.DeleteFunc(slices.Clone(setup.Args), func(arg string) bool { return arg == "--force" }) // tried on the shim
	return failure.Hint("go ahead: %s", setup.Suggest(slices.Concat(target.Naming, []string{"--force"})))
}

// AlreadyContinued returns the error for resuming a session that has a successor, with the commands that lead there.
func AlreadyContinued(target Target, setup Setup) *exit.Error {
	next := target.Next
	failure := exit.Errorf(exit.Failure, "%s has been continued in %s, and resuming it would split the conversation", target.Ref(), next.Ref())
	if next.WayIn != nil {
		failure = failure.Hint("attach to its successor: %s", next.WayIn)
	} else if next.Path != "" {
		failure = failure.Hint("resume its successor: %s", setup.Suggest(next.Naming))
	}
	return failure.Hint("go ahead with the old one: %s", setup.Suggest(slices.Concat(target.Naming, []string{"--force"})))
}
