package main

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"ompkit/internal/engine"
	"ompkit/internal/launch"
	"ompkit/internal/launch/host"
	"ompkit/internal/launch/records"
	"ompkit/internal/preflight"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/exit"
)

// attachment is the way back to one launch. Of its record, only plain words reach a command,
// and its root counts only as far as it is one of the trusted roots.
type attachment struct {
	*command
	records.Record
	session, handle string
	last            bool
	others          []records.Record
}

func (c *command) runAttach(args []string) error {
	a := attachment{command: c}
	c.setupFlags()
	c.resumeFlags()
	c.Flags.BoolVar(&a.last, "last", false, "")
	c.Operands = launches
	if err := c.Parse(args, sessionUsage); err != nil {
		return err
	}
	if c.Flags.NArg() != 1 || c.Flags.Arg(0) == "" {
		return c.Usagef("session attach takes one LAUNCH, as code session list shows them")
	}
	if err := c.open(); err != nil {
		return err
	}
	if err := a.find(strings.TrimPrefix(c.Flags.Arg(0), host.WindowName(""))); err != nil {
		return err
	}
	for _, dir := range []string{string(a.Root), a.Cwd} {
		if dir != "" && c.kit.Roots.Trust.Refuses(c.kit.Env.Canonical(dir)) {
			return roots.Refusal("the launch " + a.ID)
		}
	}
	a.session, a.handle = string(a.HostSessionID), string(a.HostHandle)

	if old := a.continued(); old != nil {
		return a.resumeAtOnce(old, host.Terminal) // That stops, and offers the successor.
	}
	switch name := string(a.Host); {
	case engine.Named(name) != nil && name != a.Agent:
		return exit.Errorf(exit.Failure, "the launch %s has the host %s and the engine %s, which cannot be", a.ID, name, a.Agent)
	case a.last && (name != engine.Codex || a.session != ""):
		return c.Usagef("--last is for a launch in the host codex whose session is not known")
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
	case (name == engine.Codex || name == engine.OMP || name == engine.Pi) && a.session != "":
		return a.resume()
	default:
		a.tellWindow()
	}
	return nil
}

// find looks in other repositories only if this one has no such launch.
func (a *attachment) find(given string) (err error) {
	for _, all := range []bool{false, true} {
		a.others = a.records(all)
		if a.Record, err = records.Find(a.others, given); err == nil || exit.From(err).Status != exit.Failure {
			break
		}
	}
	return err
}

// continued returns the launch's session if its conversation has gone on in another, to which the host does not lead.
func (a attachment) continued() *session.Session {
	known := a.kit.Agents[a.Agent]
	leadsOn := a.Host == "" || a.Host == engine.Claude && a.handle != ""
	if a.force || leadsOn || a.session == "" || known == nil || known.Adapter().Metadata.ContinuedIn == nil {
		return nil
	}
	if s, err := a.kit.Resolver().Resolve(a.reference()); err == nil && s.Successor != nil {
		return s
	}
	return nil
}

// holder returns a launch that is running this one's session, or nil.
func (a attachment) holder() *records.Record {
	for _, r := range a.others {
		if a.SameSession(r) && r.State() == records.Running {
			return &r
		}
	}
	return nil
}

func (a attachment) toTmux() error {
	over, there := a.State().Over(), a.handle != "" && host.TmuxHas(context.Background(), a.handle)
	if there && !over {
		return a.join(child.Command{Argv: host.Return(host.Tmux, a.handle)})
	}
	if a.tellWindow(); there {
		a.tell("Its window is still there, with its last words:", host.Return(host.Tmux, a.handle)...)
	} else if !over {
		a.tell("It may have been renamed, or be on a server that needs -L or -S. To list this one's:", host.Tmux, "list-sessions")
	}
	return nil
}

func (a attachment) toClaude() error {
	id := cmp.Or(a.handle, a.session) // a job keeps its ID through /clear
	if id == "" {
		a.tell("Its job's ID is not known. To list Claude's background sessions:", "claude", "agents")
		return nil
	}
	l, err := a.inRoot(a.kit.Env.Dir, "attach", id)
	if err != nil {
		return err
	}
	return a.join(l.Command)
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
	return a.start(preflight.Launch{
		Command: command, Agent: engine.Cursor, SessionID: a.session, Force: a.force,
		Takes: &session.Session{Agent: engine.Cursor, ID: a.session, Roots: []*roots.Root{{}}},
		Taken: exit.Errorf(exit.Failure, "the chat %s is running, and a second agent on it could mix up its turns", a.session).Hint("--force goes ahead"),
	}, order{host: engine.Cursor})
}

// toUnknownCodex leaves the choice to the user, since Codex does not say which thread it has started.
func (a attachment) toUnknownCodex() error {
	if a.last {
		dir, err := launch.Substitute(a.kit.Env, a.Cwd)
		if err != nil {
			return err
		}
		l, err := a.inRoot(dir, "resume", "--last")
		if err != nil {
			return err
		}
		a.Say("--last takes Codex's latest thread in %s, which may be another session than this launch's, or a new one", dir)
		return a.start(l, order{host: engine.Codex})
	}
	const lastHint = "--last lets Codex take its latest thread there, which may be another"
	dir, root, since := a.kit.Env.Canonical(a.Cwd), string(a.Root), a.StartedAt.Truncate(time.Second)
	candidates := slices.DeleteFunc(a.kit.Catalog().Selected(), func(s *session.Session) bool {
		return s.Agent != engine.Codex || s.Created.Before(since) || root != "" && s.Under(root, "") == nil || a.kit.Env.Canonical(s.Cwd) != dir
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
	a.listOnly(candidates)
	a.launcher.Whole = "begun since the launch"
	return a.launch(a.launcher.Browse(a.terminal))
}

func (a attachment) resume() error {
	s, err := a.kit.Resolver().Resolve(a.reference())
	if err != nil {
		return err
	}
	return a.resumeAtOnce(s, string(a.Host))
}

// inRoot returns the engine with some arguments, in the account of the launch's root.
func (a attachment) inRoot(dir string, args ...string) (l preflight.Launch, err error) {
	set := *a.kit.Roots
	if a.Root != "" {
		set.Selector.Root = a.kit.Env.Canonical(string(a.Root))
	}
	target := launch.Target{By: a.kit.Agents[a.Agent], Trust: set.Trust}
	if target.Into, err = target.By.Destination(&set); err != nil {
		return l, exit.Errorf(exit.From(err).Status, "the root of the launch %s is not one of yours: %s", a.ID, a.Root).
			Hint("if it should be, add it to the [[roots]] of your config")
	}
	l.Command, err = launch.Plan(target, launch.Setup{Env: a.kit.Env, Commands: a.kit.Config.Commands})
	l.Argv, l.Dir, l.Root, l.Agent = append(l.Argv, args...), dir, target.Into, a.Agent
	return l, err
}
