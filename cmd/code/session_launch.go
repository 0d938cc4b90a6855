package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/transform"

	"ompkit/internal/arguments"
	"ompkit/internal/complete"
	"ompkit/internal/config"
	"ompkit/internal/engine"
	"ompkit/internal/exit"
	"ompkit/internal/files"
	"ompkit/internal/host"
	"ompkit/internal/launch"
	"ompkit/internal/preflight"
	"ompkit/internal/process"
	"ompkit/internal/render"
	"ompkit/internal/toolkit"
)

// order is a launch as the flags and the configuration describe it.
type order struct {
	engine.Task
	host, workflow string
}

func (c *command) runLaunch(args []string) error {
	o, err := c.parseLaunch(args)
	if err != nil {
		return err
	}
	if err := c.openKit(); err != nil {
		return err
	}
	if err := c.applyDefaults(&o); err != nil {
		return err
	}
	if err := c.refuseOwnBusiness(); err != nil {
		return err
	}
	e := engine.Named(c.engine)
	call, err := e.Give(o.Task, c.forwarded)
	if err != nil {
		return err
	}
	if c.forwarded = call.Args; o.host == engine.Claude {
		c.forwarded = append([]string{"--bg"}, call.Args...)
	}
	if host.Detached(o.host) {
		if _, err := launch.Find(host.Program(o.host)); err != nil {
			return err
		}
	}

	var l preflight.Launch
	if e.Name == engine.Cursor {
		l, err = c.prepareCursor(o)
	} else if err = c.setUp(); err == nil {
		l, err = c.prepare(c.launcher.Request)
	}
	if err != nil {
		return err
	}
	l.Argv, l.Stdin = slices.Insert(l.Argv, 1, call.Subcommand...), call.Stdin
	return c.start(l, o)
}

func (c *command) parseLaunch(args []string) (o order, err error) {
	c.launchFlags()
	c.StringFlag(&o.host, "host")
	c.StringFlag(&o.workflow, "workflow")
	c.StringFlag(&o.Skill, "skill")
	c.StringFlag(&o.Prompt, "prompt")
	c.Flags.BoolVar(&o.Headless, "headless", false, "")
	c.Values["engine"], c.Values["host"], c.Values["workflow"] = complete.Words(engine.Names()...), complete.Words(host.Names()...), workflows
	if err := c.Parse(args, sessionUsage); err != nil {
		return o, err
	}
	process.HideArgument("--prompt") // This process lasts as long as the agent, and any user can list it.
	switch tasks := slices.DeleteFunc([]string{o.workflow, o.Skill, o.Prompt}, func(s string) bool { return s == "" }); {
	case len(tasks) > 1:
		return o, c.Usagef("give only one of --workflow, --skill and --prompt")
	case o.Headless && o.host != "":
		return o, c.Usagef("a headless launch has no host")
	case c.Flags.NArg() > 0 && c.Flags.ArgsLenAtDash() != 0:
		return o, c.Usagef("a prompt goes after --prompt, and the agent's own arguments after --")
	}
	c.forwarded = c.Flags.Args()
	if o.Prompt == "-" {
		c.stdinIsSpent = true
		// One byte more than any engine takes is enough to refuse it.
		text, err := io.ReadAll(io.LimitReader(transform.NewReader(os.Stdin, files.TextDecoder()), engine.MaxPrompt+1))
		if o.Prompt = string(text); err == nil && strings.TrimSpace(o.Prompt) == "" {
			err = exit.Errorf(exit.Usage, "stdin has no prompt")
		}
		return o, err
	}
	return o, nil
}

// refuseOwnBusiness keeps the agent's arguments from choosing a root or a host past the checks and the record.
func (c *command) refuseOwnBusiness() error {
	var grammar arguments.Grammar
	if a := c.kit.Agents[c.engine]; a != nil {
		grammar = a.Grammar()
	}
	args := grammar.Parse(c.forwarded)
	if rootFlags := args.Only("--profile", "--session-dir"); c.engine == engine.OMP && len(rootFlags) > 0 {
		return c.Usagef("%s is code's own, and goes ahead of the --", rootFlags[0].Flag)
	}
	if c.engine == engine.Claude && args.Has("--bg", "--background") {
		return c.Usagef("Claude's background mode is --host claude")
	}
	return nil
}

// applyDefaults settles the engine and the host: by the flag, else the workflow, else the default.
func (c *command) applyDefaults(o *order) error {
	var w config.Workflow
	if o.workflow != "" {
		var err error
		if o.workflow, w, err = c.workflow(o.workflow); err != nil {
			return err
		}
		o.Prompt = w.Prompt
	}
	flagged := o.host != ""
	if !o.Headless {
		o.host = strings.ToLower(cmp.Or(o.host, w.Host, c.kit.Config.Host.Default, host.Terminal))
	}
	switch c.engine = strings.ToLower(cmp.Or(c.engine, w.Engine)); {
	case c.engine != "":
	case engine.Named(o.host) != nil:
		c.engine = o.host
	case c.onlyOMP():
		c.engine = engine.OMP
	default:
		i := slices.IndexFunc(engine.Names(), c.installed)
		if i < 0 {
			return exit.Errorf(exit.Failure, "no engine is on PATH").Hint("install one of: %s", strings.Join(engine.Names(), ", "))
		}
		c.engine = engine.Names()[i]
	}
	if engine.Named(c.engine) == nil {
		return exit.Errorf(exit.Usage, "unknown engine %q", c.engine).Hint("the engines are: %s", strings.Join(engine.Names(), ", "))
	}
	switch err := host.Check(o.host, c.engine); {
	case o.Headless || err == nil:
		return nil
	case o.host == headless:
		return exit.From(err).Hint("--headless runs it in none")
	case flagged:
		return err
	case w.Host != "":
		return exit.From(err).Hint("it is the host of the workflow %s; --host beats that", o.workflow)
	default:
		return exit.From(err).Hint("it is host.default in your config; --host beats that")
	}
}

func (c *command) installed(name string) bool {
	if name == engine.Cursor {
		_, err := launch.Find(engine.CursorProgram())
		return err == nil
	}
	return preflight.New(c.kit).Installed(name)
}

func projectConfig(kit *toolkit.Kit) (*config.Project, error) {
	if kit.Roots.Trust.Refuses(kit.Env.Dir) {
		return &config.Project{}, nil
	}
	return config.LoadProject(cmp.Or(kit.Place(kit.Env.Dir).Worktree, kit.Env.Dir))
}

// workflow looks one up, and shows a prompt that the user has not written.
func (c *command) workflow(given string) (name string, w config.Workflow, err error) {
	project, err := projectConfig(c.kit)
	if err != nil {
		return "", w, err
	}
	name, w, foreign, err := c.kit.Config.Workflow(given, project)
	if foreign {
		notice := exit.Errorf(exit.OK, "the prompt of %s comes from %s:", name, project.Path)
		for line := range strings.Lines(w.Prompt) {
			notice = notice.Hint("%s", render.Visible(strings.TrimRight(line, "\r\n")))
		}
		c.Report(notice)
	}
	return name, w, err
}

func (c *command) prepareCursor(o order) (l preflight.Launch, err error) {
	if c.onlyOMP() || c.Selector.NamesRoot() {
		return l, c.Usagef("cursor has no presets, vaults or roots")
	}
	if err := engine.Named(engine.Cursor).RefuseChoosers(arguments.Grammar{}.Parse(c.forwarded)); err != nil {
		return l, err
	}
	if l.Engine = engine.Cursor; !o.Headless && !c.dryRun {
		l.SessionID = engine.NewCursorChat(context.Background(), c.kit.Env.Dir)
	}
	l.Command = engine.CursorCommand(c.kit.Env.Dir, l.SessionID, c.forwarded)
	return l, launch.Check(l.Command)
}
