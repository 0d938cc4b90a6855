package main

import (
	"ompkit/internal/cli"
	"ompkit/internal/cli/complete"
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
	return []cli.Flag{
		{
			Name: "in", Value: "DIR", Help: "where to run, if the session's directory is gone",
			Into: cli.Text(&c.order.In), Complete: complete.Files,
		},
		{Name: "force", Help: "resume although it is running, or has a successor", Into: cli.Switch(&c.order.Force)},
	}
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

// attachFlags returns the one that only attach has.
func (c *command) attachFlags() []cli.Flag {
	return []cli.Flag{
		{Name: "last", Help: "let Codex take its latest thread, which may be another", Into: cli.Switch(&c.last)},
	}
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
			Into: cli.Text(&c.awaited), Complete: complete.Words(stateNames()...),
		},
		{
			Name: "timeout", Value: "DURATION", Help: "give up after so long, such as 90s or 1h",
			Into: cli.Duration(&c.timeout, 0),
		},
	}
}
