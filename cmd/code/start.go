package main

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/mattn/go-isatty"

	"ompkit/internal/launch"
	"ompkit/internal/launch/host"
	"ompkit/internal/launch/records"
	"ompkit/internal/launch/supervise"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/ssh"
	"ompkit/internal/wire"
)

// start runs a launch, or prints it for --dry-run.
func (c *command) start(checked launch.Checked) error {
	record, err := c.startQuietly(checked)
	if record == nil {
		return err
	}
	// The agent had no terminal of ours to show anything on, so the record is the result.
	return cmp.Or(c.printStarted(*record), err)
}

// startQuietly is start, but it returns the record of a launch that did not have this terminal.
func (c *command) startQuietly(checked launch.Checked) (*records.Record, error) {
	c.CloseMachines() // What is started may run all day.
	if c.order.DryRun {
		if host.Named(checked.Host) != nil {
			c.Say("it would run in %s", checked.Host)
		}
		return nil, wire.JSON(c.Out, checked.DryRun(c.machine.Env))
	}
	supervisor := supervise.Supervisor{
		Planner: c.machine.Planner(), Place: c.machine.Place, Stores: c.machine.Stores,
		Stdin: c.agentsStdin(), Say: c.warn,
	}
	return supervisor.Start(checked)
}

// agentsStdin returns what an interactive agent is to read.
func (c *command) agentsStdin() *os.File {
	switch {
	case !c.stdinIsSpent || c.terminal == nil:
		return os.Stdin
	case isatty.IsTerminal(os.Stdout.Fd()):
		// OMP names its breadcrumb after stdin, and /dev/tty is the name of every terminal.
		return os.Stdout
	}
	return c.terminal
}

// join runs a command that leads from the board to a session. Its error has what the command said, which the
// board would otherwise draw over.
func (c *command) join(way child.Command) error {
	// tmux refuses a terminal by the name of /dev/tty.
	terminal := c.terminal
	for _, file := range []*os.File{os.Stderr, os.Stdout, os.Stdin} {
		if isatty.IsTerminal(file.Fd()) {
			terminal = file
		}
	}
	var said strings.Builder
	status, err := child.Run(way, child.Streams{In: terminal, Out: terminal, Err: &said})
	if err != nil || status == exit.OK {
		return err
	}
	// What goes wrong on another machine is said on the terminal itself.
	if said.Len() == 0 && way.Argv[0] == ssh.Program {
		fmt.Fprint(terminal, "Press Enter to go back. ")
		_, _ = bufio.NewReader(cmp.Or(c.terminal, terminal)).ReadString('\n') // Any end of the input will do.
	}
	reason := cmp.Or(strings.TrimSpace(said.String()), fmt.Sprint("status ", status))
	return exit.Errorf(status, "%s: %s", way.Argv[0], reason)
}
