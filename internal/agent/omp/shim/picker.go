package shim

import (
	"ompkit/internal/agent/omp"
	"ompkit/internal/launch/recipe"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
)

// checkPicker refuses OMP's own list of sessions if one of them has a setup to keep. The shim cannot
// know which the user will pick, and so that one would lose its vault and its restrictions.
func checkPicker(args arguments.Args, reporter Reporter) error {
	env, err := environ.Current()
	if err != nil || recipe.StoreOf(env).IsEmpty() {
		return err
	}
	m, err := open(args)
	if err != nil { // A fault in our config must not keep OMP's own flag from working.
		reporter.Report(exit.Errorf(exit.OK, "cannot check whether these sessions have recipes: %v", err))
		return nil
	}
	dir := omp.PickedFrom(env, args)
	for _, s := range m.Catalog().Sessions {
		if s.Agent == omp.Name && files.Within(dir, s.Entry) && m.Recipe(s).HasSetup() {
			return exit.Errorf(exit.Failure, "OMP's own list would resume %s without its recipe", s.Ref()).
				Hint("pick a session and keep its setup: code history").
				Hint("command omp --resume goes ahead")
		}
	}
	return nil
}
