package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/transform"

	"ompkit/internal/cli/complete"
	"ompkit/internal/config"
	"ompkit/internal/engine"
	"ompkit/internal/launch/host"
	"ompkit/internal/preflight"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/process"
)

// order is a launch as the flags and the configuration describe it.
type order struct {
	engine.Task
	host, workflow string
	allowPrompt    bool
	projectPrompt  *projectPrompt // nil unless the prompt is one that the user has not written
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
		if _, err := child.Find(host.Program(o.host)); err != nil {
			return err
		}
	}

	if err := c.askAboutPrompt(o); err != nil {
		return err
	}

	var l preflight.Launch
	if e.Name == engine.Cursor {
		l, err = c.prepareCursor(o)
	} else if err = c.applyFlags(); err == nil {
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
	c.Flags.BoolVar(&o.allowPrompt, "allow-prompt", false, "")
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
		if w, err = c.takeWorkflow(o); err != nil {
			return err
		}
	}
	flagged := o.host != ""
	if !o.Headless {
		o.host = strings.ToLower(cmp.Or(o.host, w.Host, c.kit.Config.Host.Default, host.Terminal))
	}
	switch c.engine = strings.ToLower(cmp.Or(c.engine, w.Agent)); {
	case c.engine != "":
	case engine.Named(o.host) != nil:
		c.engine = o.host
	default:
		var err error
		if c.engine, err = c.defaultEngine(); err != nil {
			return err
		}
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

// defaultEngine is the agent that code --new would start, or Cursor if that is all there is.
func (c *command) defaultEngine() (string, error) {
	name := c.defaultAgent()
	switch {
	case c.dialsFault != nil:
		return "", c.dialsFault
	case c.agentIsRemembered || c.onlyOMP() || c.installed(name):
		return name, nil
	case c.installed(engine.Cursor):
		return engine.Cursor, nil
	}
	return "", exit.Errorf(exit.Failure, "no engine is on PATH").Hint("install one of: %s", strings.Join(engine.Names(), ", "))
}

func (c *command) installed(name string) bool {
	if name == engine.Cursor {
		_, err := child.Find(engine.CursorProgram())
		return err == nil
	}
	return c.launcher.Preflight.Installed(name)
}

func (c *command) prepareCursor(o order) (l preflight.Launch, err error) {
	if c.onlyOMP() || c.Selector.NamesRoot() {
		return l, c.Usagef("cursor has no presets, vaults or roots")
	}
	if err := engine.Named(engine.Cursor).RefuseChoosers(arguments.Grammar{}.Parse(c.forwarded)); err != nil {
		return l, err
	}
	if l.Agent = engine.Cursor; !o.Headless && !c.dryRun {
		l.SessionID = engine.NewCursorChat(context.Background(), c.kit.Env.Dir)
	}
	l.Command = engine.CursorCommand(c.kit.Env.Dir, l.SessionID, c.forwarded)
	return l, child.Check(l.Command)
}
