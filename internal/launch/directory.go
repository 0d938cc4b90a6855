package launch

import (
	"os"
	"syscall"

	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/printable"
	"ompkit/internal/sys/repo"
)

// LacksDirectory reports whether the session's directory is gone, or was never recorded.
func (t *Target) LacksDirectory() bool {
	return !t.MustBeRestored && (t.Cwd == "" || t.Place.State == repo.Missing)
}

// directory returns where a resume, a fork or a handoff runs.
func (p *Planner) directory(r Request) (string, error) {
	target := r.origin()
	switch {
	case r.ForkHere:
		return p.Env.Dir, nil
	case target.LacksDirectory() && p.needsOwnDirectory(r):
		const message = "the directory of %s is gone, and %s resumes it nowhere else: %s"
		return "", exit.Errorf(exit.Failure, message, target.Ref(), target.Agent, target.Cwd).
			Hint("bring that directory back, or carry on in a new session:").
			Hint("code handoff %s --engine %s --in DIR", printable.Shell(target.Naming[0]), target.Agent)
	case r.NeedsDirectory():
		return "", askForDirectory(r)
	case target.LacksDirectory():
		return ExistingDir(p.Env, r.In)
	case target.Place.State == repo.Unknown:
		return "", exit.Errorf(exit.Failure, "the directory of %s cannot be reached: %s", target.Ref(), target.Cwd).
			Hint("check its permissions and its mount")
	case r.In != "" && p.Env.Canonical(r.In) != target.Dir():
		// Some agents would go back to it unasked, so this is refused for all alike.
		const message = "--in is for a session whose directory is gone, and %s still has %s"
		return "", exit.Errorf(exit.Usage, message, target.Ref(), target.Dir()).Hint("leave it out")
	}
	return target.Dir(), nil
}

// needsOwnDirectory reports whether the request's agent would fail in any directory but the session's.
// A fork with arguments of its own reads the session's file, wherever it runs.
func (p *Planner) needsOwnDirectory(r Request) bool {
	if r.Resume == nil {
		return false
	}
	resume := &p.Agents.Named(r.Agent()).Adapter().Resume
	return resume.OwnDirectory && (!r.Fork || resume.Fork == nil)
}

func askForDirectory(r Request) *Stop {
	target := r.origin()
	cause := exit.Errorf(exit.Failure, "the directory of %s is gone: %s", target.Ref(), target.Cwd)
	if target.Cwd == "" {
		cause = exit.Errorf(exit.Failure, "%s has no recorded directory", target.Ref())
	}
	r.In = "DIR"
	return &Stop{Reason: NoDirectory, cause: cause.Hint("say where to run: %s", r.Suggest(target.Naming))}
}

// ExistingDir returns the canonical form of a directory that the user has named to run in.
func ExistingDir(env environ.Env, in string) (string, error) {
	dir := env.Canonical(in)
	info, err := os.Stat(dir)
	if err == nil && !info.IsDir() {
		err = syscall.ENOTDIR
	}
	if err != nil {
		return "", exit.Errorf(exit.Failure, "cannot run in %s: %s", dir, files.Cause(err))
	}
	return dir, nil
}
