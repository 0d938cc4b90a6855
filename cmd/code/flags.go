package main

import (
	"slices"

	"ompkit/internal/cli"
	"ompkit/internal/cli/complete"
	"ompkit/internal/launch/host"
)

// launcherFlags returns those that say which screen to open, or to open none.
// Package split reads the value of --resume.
func (c *command) launcherFlags() []cli.Flag {
	return []cli.Flag{
		{
			Name: "resume", Short: "r", Value: "REF",
			Help: "resume this session: [provider:]ID, or its file,\nor 4 or more of the ID's first or last characters",
			Into: cli.Text(new(string)), Complete: complete.Sessions,
		},
		{Name: "new", Help: "start a session at once", Into: cli.Switch(&c.new)},
		{Name: "demo", Help: "open the launcher on made-up sessions", Into: cli.Switch(&c.demo)},
		{Name: "all", Help: "open the history on all sessions", Into: cli.Switch(&c.all)},
		{Name: "grep", Value: "REGEXP", Help: "open it on those that say this", Into: cli.Text(&c.grep)},
		{Name: "ignore-case", Short: "i", Help: "with --grep: in either letter case", Into: cli.Switch(&c.ignoreCase)},
		{Name: "print", Help: "with history: print the chosen row instead", Into: cli.Switch(&c.print)},
	}
}

// newSessionFlags returns those of every command that can start a session.
func (c *command) newSessionFlags() []cli.Flag {
	own := []cli.Flag{
		{
			Name: "engine", Value: "NAME", Help: "the agent for a new session",
			Into: cli.Text(&c.order.Agent), Complete: engines,
		},
		{
			Name: "create-profile", Help: "let OMP create a profile that does not exist",
			Into: cli.Switch(&c.order.Allowed.NewProfile),
		},
	}
	return append(own, c.RootFlags()...)
}

// setupFlags returns those that apply to a new session and to a resumed one alike.
func (c *command) setupFlags() []cli.Flag {
	return []cli.Flag{
		{
			Name: "preset", Value: "NAME", Help: "one of the config's [presets], or none",
			Into: cli.Text(&c.order.Preset), Complete: presets,
		},
		{
			Name: "vault", Value: "NAME", Help: "one of its [vaults], or default for OMP's own login",
			Into: cli.Text(&c.order.Vault), Complete: vaults,
		},
		{
			Name: "no-model-check", Help: "do not ask OMP whether the vault serves the model",
			Into: cli.Switch(&c.order.Allowed.Unchecked),
		},
		{
			Name: "allow-broker", Help: "let the project's .env choose OMP's broker",
			Into: cli.Switch(&c.order.Allowed.ProjectBroker),
		},
		{
			Name: "use-home", Help: "run in a home that may be another agent's",
			Into: cli.Switch(&c.order.Allowed.SharedHome),
		},
		{Name: "dry-run", Help: "print {argv, env, dir} and start no session", Into: cli.Switch(&c.order.DryRun)},
	}
}

// resumeFlags returns the answers to what a resume may ask.
func (c *command) resumeFlags() []cli.Flag {
	own := []cli.Flag{
		{
			Name: "in", Value: "DIR", Help: "where to run, if the session's directory is gone",
			Into: cli.Text(&c.order.In), Complete: complete.Files,
		},
		{Name: "force", Help: "resume although it is running, or has a successor", Into: cli.Switch(&c.order.Force)},
	}
	return append(own, c.recipeFlags()...)
}

// recipeFlags returns those that say how to follow what a session was launched with.
func (c *command) recipeFlags() []cli.Flag {
	return []cli.Flag{
		{
			Name: "as", Value: "SETUP", Help: "recorded, as it was launched; or current, for this run",
			Into: cli.Text(&c.order.As), Complete: complete.Words("recorded", "current"),
		},
		{
			Name: "without", Value: "FLAG", Help: "drop a flag that it was launched with, for good",
			Into: cli.Texts(&c.order.Without),
		},
		{
			Name: "allow-bypass", Help: "let a recorded bypass of approvals come back",
			Into: cli.Switch(&c.order.Allowed.Bypass),
		},
		{
			Name: "remember-bypass", Help: "the same, and do not ask again for this session",
			Into: cli.Switch(&c.order.Allowed.RememberBypass),
		},
	}
}

// windowFlag returns the one that has a session opened elsewhere than in this terminal.
func (c *command) windowFlag() []cli.Flag {
	return []cli.Flag{{
		Name: "host", Value: "H", Help: "open it in terminal (this one), tmux, orca or cmux",
		Into: cli.Text(&c.order.Host), Complete: complete.Words(host.Names()...),
	}}
}

func (c *command) restoreFlags() []cli.Flag {
	all := cli.Flag{Name: "all", Help: "reopen them all, and ask nothing", Into: cli.Switch(&c.all)}
	isPreset := func(flag cli.Flag) bool { return flag.Name == "preset" } // Each session comes back with its own.
	setup := slices.DeleteFunc(c.setupFlags(), isPreset)
	isRunning := func(flag cli.Flag) bool { return flag.Name == "running" } // A session that is open is not restored.
	selectors := slices.DeleteFunc(c.SelectorFlags(), isRunning)
	return slices.Concat([]cli.Flag{all}, setup, c.recipeFlags(), selectors)
}

// handoffFlags returns those of a new session, but the one that chooses a root is for finding the old session.
func (c *command) handoffFlags() []cli.Flag {
	own := []cli.Flag{
		{
			Name: "engine", Value: "NAME", Help: "the agent that is to carry on",
			Into: cli.Text(&c.order.Agent), Complete: engines,
		},
		{
			Name: "profile", Value: "NAME", Help: "its account, if not the usual one",
			Into: cli.Text(&c.Selector.Profile), Complete: complete.Profiles,
		},
		{
			Name: "root", Value: "DIR", Help: "the root of REF, where that is in several",
			Into: cli.Text(&c.sourceRoot), Complete: complete.Files,
		},
	}
	return slices.Concat(own, c.windowFlag(), c.setupFlags(), c.resumeFlags())
}

// taskFlags returns those that give an agent something to do, and somewhere to do it.
func (c *command) taskFlags() []cli.Flag {
	return []cli.Flag{
		{
			Name: "prompt", Value: "TEXT", Help: "sent as text, whatever it starts with; - reads stdin",
			Into: cli.Text(&c.order.Task.Prompt),
		},
		{Name: "skill", Value: "NAME", Help: "one of the agent's skills", Into: cli.Text(&c.order.Task.Skill)},
		{
			Name: "workflow", Value: "NAME", Help: "one of [sessions.workflows], yours or the project's",
			Into: cli.Text(&c.order.Workflow), Complete: workflows,
		},
		{
			Name: "allow-prompt", Help: "allow a project's prompt, until it changes",
			Into: cli.Switch(&c.order.Allowed.ProjectTask),
		},
		{
			Name: "host", Value: "H",
			Help: "terminal, tmux, orca, cmux, or the engine's own name,\nwhich for claude is its background mode",
			Into: cli.Text(&c.order.Host), Complete: complete.Names(hostNames),
		},
		{
			Name: "headless", Help: "run to the end with no terminal, into a log",
			Into: cli.Switch(&c.order.Task.Headless),
		},
	}
}

// listFlags returns those that say which launches to list.
func (c *command) listFlags() []cli.Flag {
	return []cli.Flag{
		{
			Name: "host", Value: "H", Help: "list only the launches in this host, or the headless",
			Into: cli.Text(&c.onlyHost), Complete: complete.Names(listedHosts),
		},
		{Name: "all", Help: "list other repositories' launches too", Into: cli.Switch(&c.all)},
	}
}

// launchFlags returns those of session launch that mean the same on every machine.
func (c *command) launchFlags() []cli.Flag {
	return slices.Concat(c.taskFlags(), c.newSessionFlags(), c.setupFlags())
}

func (c *command) directoryFlag() []cli.Flag {
	return []cli.Flag{{
		Name: "in", Value: "DIR", Help: "with --on: the directory there to launch in", Into: cli.Text(&c.order.In),
	}}
}

// attachFlags returns those of session attach that mean the same on every machine.
func (c *command) attachFlags() []cli.Flag {
	own := []cli.Flag{
		{Name: "last", Help: "let Codex take its latest thread, which may be another", Into: cli.Switch(&c.last)},
	}
	return slices.Concat(own, c.setupFlags(), c.resumeFlags(), c.SelectorFlags())
}

func (c *command) psFlags() []cli.Flag {
	return []cli.Flag{
		{Name: "watch", Help: "keep going: the board, or in a pipe a line for each change", Into: cli.Switch(&c.watch)},
		{Name: "count", Help: "print only how many are in each state", Into: cli.Switch(&c.count)},
	}
}

func (c *command) waitFlags() []cli.Flag {
	return []cli.Flag{
		{
			Name: "for", Value: "STATE,...", Help: "the states to wait for;\nby default " + defaultAwaited,
			Into: cli.Text(&c.awaited), Complete: complete.Words(stateNames()...).Several(),
		},
		{
			Name: "timeout", Value: "DURATION", Help: "give up after so long, such as 90s or 1h",
			Into: cli.Duration(&c.timeout, 0),
		},
	}
}
