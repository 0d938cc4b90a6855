package main

import (
	"slices"

	"ompkit/internal/agent/all"
	"ompkit/internal/cli"
	"ompkit/internal/cli/complete"
	"ompkit/internal/cli/split"
	"ompkit/internal/launch/supervise"
	"ompkit/internal/remote/protocol"
	"ompkit/shell"
)

// commands returns the table of all that code can be asked to do.
func commands(p *cli.Program) *cli.Command {
	c := &command{Program: p}
	table := &cli.Command{
		Synopsis: []string{
			"code [ARGUMENTS...]                   the launcher",
			"code --new [ARGUMENTS...]             start one at once, as the dials say",
			"code --demo                           try it on made-up sessions",
		},
		About: `Starts a session of a coding agent such as OMP, or resumes one in its own root
and directory. The launcher's bottom line says what Enter will do, and ? lists the
keys. Rows that are piped to code history replace its list. ARGUMENTS go to the
agent; put a prompt in quotes, or after -- if it is one word. A path, or one of
VS Code's flags or subcommands, goes to the other code on PATH.`,
		Notes: `The first three selectors say where to start a new session, or where to look for
an old one. The others go with history, resume or --resume, and are otherwise
left to the agent.`,
		Flags: slices.Concat(
			c.launcherFlags(), c.newSessionFlags(), c.FilterFlags(), c.setupFlags(), c.resumeFlags(), c.windowFlag(),
			c.MachineFlag(),
		),
		Examples: []string{
			"code",
			"code --preset cheap --vault work --profile work",
			"code --resume claude:7e77a3b19 --model opus",
			"omp-sessions --provider codex | code history",
			"code history --branch main --since 3d",
			"code --resume 7e77a3b19 --on devbox",
			"code history --grep 'rate limit'",
			"code history --print | jq -r .path",
		},
		Operands: complete.Files,
		Run:      c.run,
		Subcommands: []*cli.Command{
			{
				Name:     split.History,
				Synopsis: []string{"code history [--all] [WORDS...]       the history, filtered by the words"},
			},
			{
				Name:     split.Resume,
				Synopsis: []string{"code resume [REF] [ARGUMENTS...]      resume a session at once, or pick one"},
			},
			{
				Name:     split.Fork,
				Synopsis: []string{"code fork [REF] [ARGUMENTS...]        go on in a copy, with the same setup"},
			},
			{Name: split.Help},
			c.handoffCommand(),
			c.restoreCommand(),
			c.psCommand(),
			c.waitCommand(),
			c.sessionCommand(),
			c.initCommand(),
			{Name: protocol.JoinCommand, Internal: c.joinForAnother},
			{Name: supervise.OfferCommand, Internal: c.withFIFO(supervise.Offer)},
			{Name: supervise.TakeCommand, Internal: c.withFIFO(c.takeLaunch)},
		},
	}
	table.Read = func(args []string) error { return c.read(table, args) }
	return table
}

func (c *command) handoffCommand() *cli.Command {
	return &cli.Command{
		Name:     "handoff",
		Synopsis: []string{"code handoff REF --engine NAME        have another agent or account carry on"},
		About: `Starts a new session in the directory of REF, and gives it the conversation as a
Markdown file of at most 64 KiB. That file is private, and is removed when the
agent ends. Arguments for the agent go after --.`,
		Flags: c.handoffFlags(),
		Examples: []string{
			"code handoff claude:7e77a3b19 --engine codex",
			"code handoff 7e77a3b19 --engine claude --profile work --host tmux",
		},
		Operands: complete.Sessions,
		Run:      c.runHandoff,
	}
}

func (c *command) restoreCommand() *cli.Command {
	return &cli.Command{
		Name:     "restore",
		Synopsis: []string{"code restore [--all] [--dry-run]      reopen what a reboot or a crash cut off"},
		About: `Offers the sessions that were open when the machine, the terminal or tmux went
away, and reopens each one that you choose in tmux, as it was launched. It leaves
out those that you ended, and those that are open again.`,
		Flags:    c.restoreFlags(),
		Examples: []string{"code restore", "code restore --all --since 2d"},
		Run:      c.runRestore,
	}
}

func (c *command) psCommand() *cli.Command {
	return &cli.Command{
		Name:     "ps",
		Synopsis: []string{"code ps [--watch] [--count]           the open sessions, and which need you"},
		About: `Lists the open sessions of every directory, whoever started them, with those that
need you first. A state is waiting, failed, calling (a tool is running, or awaits
your approval), working, idle, stopped or unknown. With --watch on a terminal it
is the board, where Enter goes to a session's tmux pane.`,
		Flags: slices.Concat(c.psFlags(), c.SelectorFlags(), c.MachineFlag()),
		Examples: []string{
			"code ps --watch",
			"code ps --count --format text",
			`code ps --watch | jq -r 'select(.state == "waiting").title'`,
		},
		Run: c.runPs,
	}
}

func (c *command) waitCommand() *cli.Command {
	return &cli.Command{
		Name:     "wait",
		Synopsis: []string{"code wait REF [--for STATE,...]       wait until a session needs you or is done"},
		About: `Prints the session's line, as code ps does, once it is in one of the states. The
state closed means that no agent is seen to have it open. At the timeout the
status is 124.`,
		Flags: slices.Concat(c.waitFlags(), c.SelectorFlags(), c.MachineFlag()),
		Examples: []string{
			"code wait 7e77a3b19 && omp-tail -n 1 --no-follow 7e77a3b19",
			"code wait claude:7e77a3b19 --for closed --timeout 30m",
		},
		Operands: complete.Source{List: openSessions},
		Run:      c.runWait,
	}
}

func (c *command) sessionCommand() *cli.Command {
	return &cli.Command{
		Name:     "session",
		Synopsis: []string{"code session launch|list|attach|stop  launches in any host; see its --help"},
		About: `Launches an agent in some host and keeps a record of that, lists the records, and
leads back to a launch or to any open session. A record says what code started.
It is not the agent's own session, which is what omp-sessions lists and REF names.
TASK is one of --prompt, --skill and --workflow.`,
		Examples: []string{
			"code session launch --workflow review",
			"git diff | code session launch --engine codex --headless --prompt -",
			`code session list | jq -r 'select(.state == "died").id'`,
			"code session attach k7f2",
		},
		Run: func() error { return c.Usagef("session is followed by launch, list, attach or stop") },
		Subcommands: []*cli.Command{{
			Name:     "launch",
			Synopsis: []string{"code session launch [TASK] [--engine E] [--host H | --headless] [-- ARGUMENTS...]"},
			Flags:    slices.Concat(c.launchFlags(), c.directoryFlag(), c.MachineFlag()),
			Run:      c.runLaunch,
		}, {
			Name:     "list",
			Synopsis: []string{"code session list [--host H] [--all]"},
			Flags:    slices.Concat(c.listFlags(), c.MachineFlag()),
			Run:      c.runList,
		}, {
			Name:     "attach",
			Synopsis: []string{"code session attach [--last] REF|LAUNCH"},
			Flags:    slices.Concat(c.attachFlags(), c.MachineFlag()),
			Operands: complete.Source{List: launchesAndOpen},
			Run:      c.runAttach,
		}, {
			Name:     "stop",
			Synopsis: []string{"code session stop LAUNCH"},
			Flags:    c.MachineFlag(),
			Operands: complete.Source{List: recentLaunches},
			Run:      c.runStop,
		}},
	}
}

func (c *command) initCommand() *cli.Command {
	return &cli.Command{
		Name:     "init",
		Synopsis: []string{"code init bash|zsh|fish               print the shell integration"},
		About: `Prints the shell integration: the omp function, a key for the history, and
completions. The key is Alt-J, or OMPKIT_KEY in your shell's own notation.`,
		Examples: []string{
			`eval "$(code init bash)"      # in ~/.bashrc`,
			`eval "$(code init zsh)"       # in ~/.zshrc`,
			`code init fish | source       # in ~/.config/fish/config.fish`,
		},
		Operands: complete.Words(shell.Names...),
		Run:      c.runInit,
	}
}

// withFIFO returns a helper process whose only argument is the FIFO through which a launch is handed over.
func (c *command) withFIFO(run func(fifo string) error) func([]string) error {
	return func(args []string) error {
		if len(args) != 1 {
			return c.Usagef("this command is for code's own use")
		}
		return run(args[0])
	}
}

func (c *command) takeLaunch(fifo string) error { return supervise.Take(fifo, all.Load, c.warn) }

func (c *command) warn(err error) { c.Report(err) }
