// Package launch resumes sessions. Plan decides what to run and changes
// nothing; what is shown, printed and run is always that one value.
package launch

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"syscall"

	"ompkit/internal/agent"
	"ompkit/internal/environ"
	"ompkit/internal/exit"
	"ompkit/internal/files"
	"ompkit/internal/render"
	"ompkit/internal/repo"
	"ompkit/internal/roots"
	"ompkit/internal/session"
)

// Target is the session to resume.
type Target struct {
	session.Row
	Agent      agent.Agent
	Lookalikes []*session.Session
	Trust      roots.Trust
	Naming     []string // the arguments that name it to code --resume, for a message
}

// Setup is how the user wants it resumed.
type Setup struct {
	Env      environ.Env
	Commands map[string]string // programs to run in place of the agents' own
	In       string            // where to run if the session's directory is gone
	Fork     bool
	Args     []string
	DryRun   bool // changes no plan, but a suggested command must keep it
}

// Suggest returns the code command that resumes with this setup the session that the arguments name.
func (s Setup) Suggest(naming []string) string {
	var flags []string
	if s.In != "" {
		flags = append(flags, "--in", s.In)
	}
	if s.DryRun {
		flags = append(flags, "--dry-run")
	}
	return "code --resume " + render.Shell(slices.Concat(naming, flags, Mask(s.Args))...)
}

// Plan returns the command that resumes exactly the target.
func Plan(target Target, setup Setup) (Command, error) {
	program := cmp.Or(setup.Commands[target.Provider], target.Agent.Adapter().Command)
	request := agent.Request{
		Session: target.Session, Lookalikes: target.Lookalikes, ReadText: target.Trust.ReadText,
		Fork: setup.Fork, Args: setup.Args, Env: setup.Env,
	}
	if target.Archived {
		return Command{}, archived(target, request, program)
	}
	var err error
	if request.Dir, err = directory(target, setup); err != nil {
		return Command{}, err
	}
	request.Moved = NeedsDirectory(target.Row)
	call, err := target.Agent.Resume(request)
	if err != nil {
		return Command{}, err
	}
	return newCommand(program, call, request.Dir), nil
}

// NeedsDirectory reports whether the user has to say where to run a session.
func NeedsDirectory(row session.Row) bool {
	return !row.Archived && (row.Cwd == "" || row.Place.State == repo.Missing)
}

// WhyNoDirectory explains NeedsDirectory.
func WhyNoDirectory(row session.Row) string {
	if row.Cwd == "" {
		return row.Ref() + " has no recorded directory"
	}
	return "the directory of " + row.Ref() + " is gone: " + row.Cwd
}

func directory(target Target, setup Setup) (string, error) {
	switch {
	case setup.Fork:
		return setup.Env.Dir, nil
	case NeedsDirectory(target.Row) && setup.In == "":
		return "", exit.Errorf(exit.Failure, "%s", WhyNoDirectory(target.Row)).
			Hint("say where to run: %s", setup.Suggest(append(target.Naming, "--in", "DIR")))
	case NeedsDirectory(target.Row):
		return Substitute(setup.Env, setup.In)
	case target.Place.State == repo.Unknown:
		return "", exit.Errorf(exit.Failure, "the directory of %s cannot be reached: %s", target.Ref(), target.Cwd).
			Hint("check its permissions and its mount")
	case setup.In != "" && setup.Env.Canonical(setup.In) != target.Dir():
		// OMP would go back to it unasked, so this is refused for all agents alike.
		return "", exit.Errorf(exit.Usage, "--in is for a session whose directory is gone, and %s still has %s", target.Ref(), target.Dir()).
			Hint("leave it out")
	}
	return target.Dir(), nil
}

// Substitute returns the canonical form of a directory that the user has named to run in.
func Substitute(env environ.Env, in string) (string, error) {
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

func archived(target Target, request agent.Request, program string) error {
	failure := exit.Errorf(exit.Failure, "%s is archived", target.Ref())
	var steps []string
	for _, call := range target.Agent.Restore(request) {
		steps = append(steps, newCommand(program, call, "").String())
	}
	if steps == nil {
		return failure.Hint("restore %s with %s first", target.Path, program)
	}
	return failure.Hint("restore it first: %s", strings.Join(steps, " && "))
}
