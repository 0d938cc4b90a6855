package shim

import (
	"path/filepath"

	"ompkit/internal/adapter"
	"ompkit/internal/agent/omp"
	"ompkit/internal/launch"
	"ompkit/internal/launch/restore"
	"ompkit/internal/machine/local"
	"ompkit/internal/resolve"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
)

// With a path or a bare --continue, OMP finds the file by itself and gets its arguments unchanged.
// The exception is a session with a recipe, which is resumed as if its ID had been given.

// checkPath refuses a file that is untrusted, running or a sub-agent's, and claims any other.
func checkPath(ref omp.Reference, reporter Reporter) (*resumption, error) {
	m, err := open(ref.Rest)
	if err != nil {
		return nil, err
	}
	paths := []string{ref.Value}
	if cwd, given := ref.Rest.Last("--cwd"); given && !filepath.IsAbs(ref.Value) { // OMP goes there first.
		paths = append(paths, filepath.Join(m.Env.Canonical(cwd), ref.Value))
	}
	for _, path := range paths {
		if m.Roots.Trust.Refuses(m.Env.Canonical(path)) {
			return nil, roots.Refusal(ref.Value)
		}
	}
	ref.Value = m.Env.Canonical(paths[len(paths)-1])
	if owner := adapter.OwnerOf(filepath.Dir(ref.Value)); files.Exists(owner) && !ref.Fork {
		return nil, exit.Errorf(exit.Failure, "%s is a sub-agent's transcript, and is never resumed", paths[0]).
			Hint("omp-tail reads it, and its parent is %s", owner).
			Hint("command omp goes ahead")
	}
	return takeFile(m, ref, reporter)
}

// checkContinued claims the file that a bare --continue is going to open, and refuses it if it is running.
func checkContinued(args arguments.Args, reporter Reporter) (*resumption, error) {
	env, err := environ.Current()
	if err != nil {
		return nil, err
	}
	path := omp.ContinuedFile(env, args)
	if path == "" {
		return nil, nil
	}
	m, err := open(args)
	if err != nil { // A fault in our config must not keep OMP's own flag from working.
		reporter.Report(exit.Errorf(exit.OK, "cannot check that session, or give it its recipe: %v", err))
		return nil, nil
	}
	path = env.Canonical(path)
	if m.Roots.Trust.Refuses(path) { // The user has named that account, as one does inside its sandbox.
		return nil, nil
	}
	return takeFile(m, omp.Reference{Value: path, Rest: args.Without(omp.ContinueFlags...)}, reporter)
}

// takeFile plans the launch of a file that has a recipe. It claims any other, or returns why that cannot be opened now.
func takeFile(m *local.Machine, ref omp.Reference, reporter Reporter) (*resumption, error) {
	// The file need be in no root, so the catalog is read only for a recipe, or to explain a refusal.
	path := ref.Value
	id := m.Agents.Named(omp.Name).Adapter().Files.ProposedID(path)
	file := &session.Session{Agent: omp.Name, ID: id, Path: path}
	file.Roots = append(rootsAround(m, path), &roots.Root{Dir: filepath.Dir(path)})
	found := m.Recipe(file)
	switch {
	case files.Exists(path) && found.HasSetup():
		return resume(ref, reporter)
	case ref.Fork:
		return nil, nil
	}
	claim, claimed := m.Planner().ClaimSession(file, false, func(err error) { reporter.Report(err) })
	if !claimed {
		return nil, alreadyRunning(m, path, ref.Rest)
	}
	restore.NotesOf(m.Env).WriteUnwatched(claim, m.Env.Dir)
	return nil, nil
}

// alreadyRunning returns the refusal for a file that is running. It says more if the catalog has the session.
func alreadyRunning(m *local.Machine, path string, rest arguments.Args) error {
	err := exit.Errorf(exit.Failure, "%s is running, and a second agent on it could lose its turns", path).
		Hint("command omp goes ahead")
	everywhere, openErr := local.Open(m.Env, roots.Selector{})
	if openErr != nil {
		return err
	}
	s, resolveErr := everywhere.Resolver().Resolve(resolve.Reference{Agent: omp.Name, Path: path})
	if resolveErr != nil {
		return err
	}
	return launch.AlreadyRunning(launch.Request{Resume: new(everywhere.Target(s)), Args: withoutSelectors(rest)})
}

// rootsAround returns the roots that a file lies in, by which the claim of a launch that knows only the ID is found.
func rootsAround(m *local.Machine, path string) (around []*roots.Root) {
	for _, root := range m.Roots.Roots {
		if root.Agent == omp.Name && files.Within(root.Dir, path) {
			around = append(around, root)
		}
	}
	return around
}
