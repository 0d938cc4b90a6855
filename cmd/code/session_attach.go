package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"ompkit/internal/engine"
	"ompkit/internal/exit"
	"ompkit/internal/host"
	"ompkit/internal/launch"
	"ompkit/internal/launcher"
	"ompkit/internal/records"
	"ompkit/internal/render"
	"ompkit/internal/resolve"
	"ompkit/internal/roots"
	"ompkit/internal/session"
)

// attachment is the way back to one launch. Of its record, only plain words reach a command,
// and its root counts only as far as it is one of the trusted roots.
type attachment struct {
	*command
	records.Record
	session, handle string
	last            bool
}

func (c *command) runAttach(args []string) error {
	a := attachment{command: c}
	c.launchFlags()
	c.StringFlag(&c.in, "in")
	c.Flags.BoolVar(&a.last, "last", false, "")
	c.Operands = launches
	if err := c.Parse(args, sessionUsage); err != nil {
		return err
	}
	if c.Flags.NArg() != 1 || c.Flags.Arg(0) == "" {
		return c.Usagef("session attach takes one ID, as code session list shows them")
	}
	err := c.open()
	if err != nil {
		return err
	}
	if a.Record, err = records.Find(c.records(), c.Flags.Arg(0)); err != nil {
		return err
	}
	if a.Root != "" && c.kit.Roots.Trust.Refuses(c.kit.Env.Canonical(string(a.Root))) {
		return roots.Refusal("the root of the launch " + a.ID)
	}
	a.session, a.handle = string(a.HostSessionID), string(a.HostHandle)

	switch name := string(a.Host); {
	case engine.Named(name) != nil && name != a.Engine:
		return exit.Errorf(exit.Failure, "the launch %s has the host %s and the engine %s, which cannot be", a.ID, name, a.Engine)
	case name == "":
		a.tellHeadless()
	case name == host.Tmux:
		return a.toTmux()
	case name == engine.Claude:
		return a.toClaude()
	case name == engine.Codex && a.session == "":
		return a.toUnknownCodex()
	case name == engine.Cursor && a.session != "":
		return a.toCursor()
	case (name == engine.Codex || name == engine.OMP) && a.session != "":
		return a.resume()
	default:
		a.tellWindow()
	}
	return nil
}

func (a attachment) tell(what string, command ...string) {
	fmt.Fprintln(a.Out, render.Text(what))
	if len(command) > 0 {
		fmt.Fprintln(a.Out, "  "+render.Text(render.Shell(command...)))
	}
}

func (a attachment) reference() resolve.Reference {
	return resolve.Reference{Provider: a.Engine, ID: a.session, Root: string(a.Root), Row: true}
}

// naming returns the arguments that name the session to our commands, or nil if they do not know it.
func (a attachment) naming() []string {
	if a.session == "" || a.kit.Agents[a.Engine] == nil {
		return nil
	}
	if s, err := a.kit.Resolver().Resolve(a.reference()); err == nil {
		return a.kit.Resolver().Naming(s)
	}
	// The agents write no file before the first prompt. With the root, a twin elsewhere is not taken for it.
	return slices.Concat([]string{a.Engine + ":" + a.session}, flagWith("--root", string(a.Root)))
}

func flagWith(flag, value string) []string {
	if value == "" {
		return nil
	}
	return []string{flag, value}
}

func (a attachment) tellHeadless() {
	if a.LogPath == "" {
		a.tell("It is headless, and no log was kept.")
	} else {
		a.tell("It is headless. Its log is " + string(a.LogPath))
	}
	if naming := a.naming(); naming != nil {
		a.tell("To read its session:", append([]string{"omp-tail"}, naming...)...)
	}
}

// tellWindow says how to get back to a launch that this terminal cannot be joined to.
func (a attachment) tellWindow() {
	name, state := string(a.Host), a.State()
	over := state == records.Ended || state == records.Died
	switch {
	case over:
		a.tell(fmt.Sprintf("It has %s. It ran in %s, in %s", state, name, a.Cwd))
	case host.Detached(name) && a.handle != "" && name != host.Tmux:
		a.tell("It was started in "+name+". To go to it there:", host.Return(name, a.handle)...)
	case host.Detached(name):
		a.tell(fmt.Sprintf("It was started in %s. Look there for %s, in %s", name, host.WindowName(a.ID), a.Cwd))
	default:
		a.tell("It was started in a terminal, in " + a.Cwd + "; if that is still open, go back to it.")
	}

	reopen := "To reopen its session:"
	if !over {
		reopen = "Once it has ended, to reopen its session:"
	}
	switch naming := a.naming(); {
	case naming != nil:
		a.tell(reopen, slices.Concat([]string{"code", "--resume"}, naming)...)
	case a.Engine == engine.Cursor && a.session != "":
		a.tell(reopen, engine.CursorCommand(a.Cwd, a.session, nil).Argv...)
	case a.Engine == engine.Cursor:
		a.tell("Its chat's ID is not known. To pick it, in that directory:", engine.CursorProgram(), "ls")
	case a.kit.Agents[a.Engine] != nil:
		a.tell("Its session's ID is not known. To pick it, in that directory:", "code", "history")
	}
}

func (a attachment) toTmux() error {
	switch state := a.State(); {
	case state == records.Ended || state == records.Died:
		a.tellWindow()
	case a.handle != "" && host.TmuxHas(context.Background(), a.handle):
		return a.join(launch.Command{Argv: host.Return(host.Tmux, a.handle), Dir: a.kit.Env.Dir})
	default:
		a.tellWindow()
		a.tell("To list this tmux server's sessions; another server needs its -L or -S:", host.Tmux, "list-sessions")
	}
	return nil
}

func (a attachment) toClaude() error {
	id := cmp.Or(a.handle, a.session) // a job keeps its ID through /clear
	if id == "" {
		a.tell("Its job's ID is not known. To list Claude's background sessions:", "claude", "agents")
		return nil
	}
	return a.joinInRoot(a.kit.Env.Dir, "attach", id)
}

func (a attachment) toCursor() error {
	command := engine.CursorCommand(a.Cwd, a.session, nil)
	if !a.installed(engine.Cursor) {
		a.tell("Cursor's CLI is not on PATH. Where it is:", command.Argv...)
		return nil
	}
	var err error
	if command.Dir, err = launch.Substitute(a.kit.Env, a.Cwd); err != nil {
		return err
	}
	return a.join(command)
}

// toUnknownCodex leaves the choice to the user, since Codex does not say which thread it has started.
func (a attachment) toUnknownCodex() error {
	if a.last {
		dir, err := launch.Substitute(a.kit.Env, a.Cwd)
		if err != nil {
			return err
		}
		a.Say("--last takes Codex's latest thread in that directory, which may be another session than this launch's, or a new one")
		return a.joinInRoot(dir, "resume", "--last")
	}
	const lastHint = "--last lets Codex take its latest thread there, which may be another"
	dir, root, since := a.kit.Env.Canonical(a.Cwd), string(a.Root), a.StartedAt.Truncate(time.Second)
	candidates := slices.DeleteFunc(a.kit.Catalog().Selected(), func(s *session.Session) bool {
		return s.Provider != engine.Codex || s.Created.Before(since) || root != "" && s.Under(root, "") == nil || a.kit.Env.Canonical(s.Cwd) != dir
	})
	switch {
	case len(candidates) == 0:
		return exit.Errorf(exit.Failure, "no Codex session was begun in %s since the launch %s", a.Cwd, a.ID).Hint(lastHint)
	case a.terminal == nil:
		failure := exit.Errorf(exit.Failure, "Codex does not say which session is that of %s, and the picker needs a terminal", a.ID)
		for _, s := range candidates {
			failure = failure.Hint("it may be: %s", launch.Setup{}.Suggest(a.kit.Resolver().Naming(s)))
		}
		return failure.Hint(lastHint)
	}
	a.launcher.List = func() (*launcher.Listing, error) { return listing(a.kit, candidates), nil }
	a.launcher.All, a.launcher.Whole = true, "begun since the launch"
	return a.launch(a.launcher.Browse(a.terminal))
}

func (a attachment) resume() error {
	s, err := a.kit.Resolver().Resolve(a.reference())
	if err != nil {
		return err
	}
	// Two OMPs on one session can erase each other's entries.
	if a.Engine == engine.OMP && a.State() == records.Running {
		return exit.Errorf(exit.Failure, "the launch %s is still running, in the terminal that it was started from", a.ID).
			Hint("to follow it: omp-tail %s", render.Shell(a.kit.Resolver().Naming(s)...))
	}
	return a.resumeAtOnce(s, string(a.Host))
}

// joinInRoot runs the engine with some arguments, in the account of the launch's root.
func (a attachment) joinInRoot(dir string, args ...string) error {
	set := *a.kit.Roots
	if set.Selector = (roots.Selector{}); a.Root != "" {
		set.Selector.Root = a.kit.Env.Canonical(string(a.Root))
	}
	target := launch.Target{Agent: a.kit.Agents[a.Engine], Trust: set.Trust}
	var err error
	if target.Into, err = target.Agent.Destination(a.kit.Env, &set); err != nil {
		return err
	}
	command, err := launch.Plan(target, launch.Setup{Env: a.kit.Env, Commands: a.kit.Config.Commands})
	if err != nil {
		return err
	}
	command.Argv, command.Dir = append(command.Argv, args...), dir
	return a.join(command)
}

// join runs a command that leads to what is there already, and so gets no record of its own.
func (a attachment) join(command launch.Command) error {
	if a.dryRun {
		return render.JSON(a.Out, command.DryRun(a.kit.Env))
	}
	status, err := launch.Run(command, launch.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr})
	return cmp.Or(err, exit.Quietly(status))
}
