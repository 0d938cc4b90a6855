// Package launch starts and resumes sessions. Plan decides what to run and changes
// nothing; what is shown, printed and run is always that one value.
package launch

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"syscall"
	"unicode"

	"ompkit/internal/agent"
	"ompkit/internal/config"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/printable"
	"ompkit/internal/sys/repo"
)

// Target is the session to resume or, if there is none, the root for a new one.
type Target struct {
	session.Row
	Into       *roots.Root
	By         agent.Agent
	Lookalikes []*session.Session
	Trust      roots.Trust
	Naming     []string       // the arguments that name it to code --resume, for a message
	WayIn      *child.Command // that joins it where it is running, if one is known
	Next       *Target        // its successor, if the conversation has been carried on in one
}

// Setup is how the user wants it run.
type Setup struct {
	Env      environ.Env
	Commands map[string]string // programs to run in place of the agents' own
	In       string            // where to run if the session's directory is gone
	Fork     bool
	Args     []string
	Choice   agent.Choice // which Args beat
	Overlay  *child.Overlay
	Vault    *config.Vault
	Flags    []string // code's own; they change no plan, but a suggested command must keep them
}

// Suggest returns the code command that resumes with this setup the session that the arguments name.
func (s Setup) Suggest(naming []string) string {
	flags := s.Flags
	if s.In != "" {
		flags = append([]string{"--in", s.In}, flags...)
	}
	return "code --resume " + printable.Shell(slices.Concat(naming, flags, child.Mask(s.Args))...)
}

// Plan returns the command that starts or resumes exactly the target.
func Plan(target Target, setup Setup) (child.Command, error) {
	program := cmp.Or(setup.Commands[target.By.Name()], target.By.Adapter().Command)
	request := agent.Request{
		Session: target.Session, Into: target.Into, Lookalikes: target.Lookalikes, ReadText: target.Trust.ReadText,
		Dir: setup.Env.Dir, Fork: setup.Fork, Args: setup.Args, Env: setup.Env, Vault: setup.Vault,
	}
	if setup.Overlay != nil {
		request.Overlay = setup.Overlay.Path
	}
	passed, effective, err := precedence(setup.Choice, target.By.Forwarded(setup.Args))
	if request.Choice = passed; err != nil {
		return child.Command{}, err
	}

	invoke := target.By.Start
	switch {
	case target.Session == nil && target.Trust.RefusesRoot(target.Into):
		return child.Command{}, roots.Refusal("the root " + target.Into.Dir)
	case target.Session == nil:
	case target.Archived:
		return child.Command{}, archived(target, request, program)
	default:
		if request.Dir, err = directory(target, setup); err != nil {
			return child.Command{}, err
		}
		invoke, request.Moved = target.By.Resume, NeedsDirectory(target.Row)
	}
	call, err := invoke(request)
	if err != nil {
		return child.Command{}, err
	}
	command := newCommand(program, call, request.Dir)
	command.Choice, command.Overlay = effective, setup.Overlay
	return command, nil
}

// precedence returns what is passed of a choice, and what the agent then runs with: the user's own arguments come above all.
func precedence(chosen, forwarded agent.Choice) (passed, effective agent.Choice, err error) {
	for _, value := range []string{chosen.Model, chosen.Thinking} {
		if strings.HasPrefix(value, "-") || strings.ContainsFunc(value, unicode.IsControl) {
			return passed, effective, exit.Errorf(exit.Usage, "%q cannot be a model or a thinking level", value)
		}
	}
	if forwarded.Model == "" {
		passed.Model = chosen.Model
	}
	if forwarded.Thinking == "" {
		passed.Thinking = chosen.Thinking
	}
	return passed, agent.Choice{Model: cmp.Or(forwarded.Model, chosen.Model), Thinking: cmp.Or(forwarded.Thinking, chosen.Thinking)}, nil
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
	for _, call := range target.By.Restore(request) {
		steps = append(steps, newCommand(program, call, "").String())
	}
	if steps == nil {
		return failure.Hint("restore %s with %s first", target.Path, program)
	}
	return failure.Hint("restore it first: %s", strings.Join(steps, " && "))
}

func newCommand(program string, call agent.Invocation, dir string) child.Command {
	return child.Command{Argv: append([]string{cmp.Or(call.Program, program)}, call.Args...), Dir: dir, Set: call.Set, Unset: call.Unset, Secrets: call.Secrets}
}
