package main

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/mattn/go-isatty"

	"ompkit/internal/board"
	"ompkit/internal/cli"
	"ompkit/internal/cli/split"
	"ompkit/internal/config"
	"ompkit/internal/launch"
	"ompkit/internal/launch/host"
	"ompkit/internal/launch/records"
	"ompkit/internal/remote"
	"ompkit/internal/remote/protocol"
	"ompkit/internal/session"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
)

// This file runs code on another machine. Only what the command line says goes there, and none of the dials.

// shownMachines returns the other machines that the screens show. A script that reads the choice expects a session of
// this machine, and a path in a selector is this machine's, so with either of them only --on or piped rows add others.
func (c *command) shownMachines() []*remote.Peer {
	isForHere := c.print || c.Selector.Root != "" || c.Selector.SessionDir != ""
	if isForHere && !cli.StdinIsPiped() {
		return c.machines.Selected
	}
	return c.machines.Shown()
}

// resumeThere returns the command that resumes or forks the session of a request on its own machine.
func (c *command) resumeThere(r launch.Request) child.Command {
	peer := c.machines.Peer(r.Resume.Machine())
	args := []string{"--resume"}
	if r.Fork {
		args = []string{split.Fork}
	}
	args = append(args, peer.Naming(r.Resume.Session)...)
	args = append(args, c.givenBut(slices.Concat(c.setupFlags(), c.resumeFlags(), c.windowFlag()), "as")...)
	switch {
	case r.AsCurrent:
		args = append(args, "--as=current")
	case r.AsRecorded:
		args = append(args, "--as=recorded")
	}
	for i, run := range c.words.Forwarded {
		if i > 0 { // A flag of ours stood here, and has kept a prompt from being the value of the flag before it.
			args = append(args, "--dry-run=false")
		}
		args = append(args, c.maskedIfShown(run)...)
	}
	return peer.Code(hasTerminalOutput(), "", args...)
}

// givenBut returns the arguments for those of the flags that the user gave, except the ones named in without.
// It never includes --dry-run, since a dry run shows the ssh command and does not start it.
func (c *command) givenBut(flags []cli.Flag, without ...string) []string {
	staysHere := func(flag cli.Flag) bool { return flag.Name == "dry-run" || slices.Contains(without, flag.Name) }
	return c.Given(slices.DeleteFunc(flags, staysHere))
}

// maskedIfShown masks secrets ahead of the quoting for ssh, after which a dry run could not find them.
func (c *command) maskedIfShown(args []string) []string {
	if c.order.DryRun {
		return child.Mask(args)
	}
	return args
}

// hasTerminalOutput says whether to ask ssh for a terminal. With one, a pipe would get stderr and carriage returns.
func hasTerminalOutput() bool { return isatty.IsTerminal(os.Stdout.Fd()) }

// runThere runs a subcommand of code session on another machine, with no terminal, and prints any record from it.
func (c *command) runThere(peer *remote.Peer, dir, stdin, subcommand string, args ...string) error {
	command := peer.Code(false, dir, append([]string{"session", subcommand, "--format=json"}, args...)...)
	command.Stdin = stdin
	if c.order.DryRun {
		return c.start(launch.Joining(command))
	}
	c.CloseMachines()
	var stdout, stderr child.CappedBuffer
	status, err := child.Run(command, child.Streams{In: strings.NewReader(stdin), Out: &stdout, Err: &stderr})
	for line := range strings.Lines(stderr.String()) {
		said := strings.TrimPrefix(strings.TrimSpace(line), c.Name+": ")
		c.Say("%s: %s", peer.Name, strings.TrimPrefix(said, peer.Name+": "))
	}
	// Any other line is a login's own text.
	for line := range strings.Lines(stdout.String()) {
		var started records.Listed
		if json.Unmarshal([]byte(line), &started) == nil && started.Check() == nil {
			started.Machine = peer.Name
			err = cmp.Or(err, c.printRecords(started))
		}
	}
	return cmp.Or(err, exit.Quietly(status))
}

// launchThere has the one selected machine launch what the command line says.
func (c *command) launchThere() error {
	switch {
	case c.machines.HasHere || len(c.machines.Selected) > 1:
		return c.Usagef("a launch is on one machine, and --on selects several")
	case c.order.In == "":
		return c.Usagef("a launch on another machine needs --in DIR, for the directory there")
	}
	peer := c.machines.Selected[0]
	if err := peer.Reach(); err != nil {
		return err
	}
	args := c.givenBut(c.launchFlags(), "prompt")
	forwarded := append([]string{arguments.End}, c.maskedIfShown(c.Flags.Args())...)
	task := c.order.Task
	needsNoTerminal := task.Headless || host.Named(strings.ToLower(c.order.Host)) != nil
	// A prompt goes on stdin wherever it can, since any user can list the arguments of ssh.
	if needsNoTerminal {
		if task.Prompt != "" {
			args = append(args, "--prompt=-")
		}
		return c.runThere(peer, c.order.In, task.Prompt, "launch", slices.Concat(args, forwarded)...)
	}
	if task.Prompt != "" {
		args = append(args, "--prompt="+task.Prompt)
	}
	args = slices.Concat([]string{"session", "launch"}, args, forwarded)
	return c.start(launch.Joining(peer.Code(hasTerminalOutput(), c.order.In, args...)))
}

// machineOf returns the one selected machine on which a word names a launch or, if sessions count, a session.
// It returns nil for this one.
func (c *command) machineOf(word, subcommand string, sessionsCount bool) (*remote.Peer, error) {
	selected := c.machines.Selected
	switch {
	case selected == nil:
		return nil, nil
	case len(selected) == 1 && !c.machines.HasHere:
		return selected[0], selected[0].Reach()
	}
	all, err := c.launches(protocol.Launches{All: true})
	if err != nil {
		return nil, err
	}
	var names []string
	isFullID := false
	given := strings.TrimPrefix(word, host.WindowPrefix)
	for _, l := range all.Items {
		_, err := records.Find([]records.Record{l.Record}, given, subcommand)
		if err == nil {
			names = append(names, cmp.Or(l.Machine, config.ThisMachine))
			isFullID = isFullID || strings.EqualFold(l.ID, given)
		}
	}
	if sessionsCount {
		s, err := c.resolveOpenAnywhere(word, subcommand)
		if err != nil && fits(err) {
			return nil, err
		}
		if err == nil {
			names = append(names, cmp.Or(s.Machine(), config.ThisMachine))
			isFullID = true // Resolving has refused an abbreviation that is in doubt.
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	if len(names) == 1 && (isFullID || !all.IsPartial) {
		return c.machines.Peer(names[0]), nil
	}
	return nil, noSingleMachine(word, subcommand, names, all.Faults)
}

// noSingleMachine returns the error for a word that matches on the named machines, and may on those with faults.
func noSingleMachine(word, subcommand string, names []string, faults []error) error {
	var failure *exit.Error
	switch len(names) {
	case 0:
		failure = exit.Errorf(exit.Failure, "nothing matches %s on any machine that has answered", word)
	case 1:
		failure = exit.Errorf(exit.Ambiguous, "%s may be ambiguous, since not every machine has answered", word)
	default:
		failure = exit.Errorf(exit.Ambiguous, "%s is ambiguous: it matches on %d machines", word, len(names))
	}
	failure = remote.WithCauses(failure, faults)
	for _, name := range names {
		failure = failure.Hint("code %s %s", subcommand, printable.Shell(word, "--on", name))
	}
	return failure
}

// joinForAnother leads the user of another machine to the open session with an agent, an ID and a process.
func (c *command) joinForAnother(args []string) error {
	const agent, id, pid, count = 0, 1, 2, 3
	if len(args) != count {
		return c.Usagef("this command is for code's own use")
	}
	if err := c.open(); err != nil {
		return err
	}
	wanted := board.Entry{Row: session.Row{Session: &session.Session{Agent: args[agent], ID: args[id]}}}
	wanted.Process.PID, _ = strconv.Atoi(args[pid]) // A malformed number gives 0, which no process has.
	way, err := c.machine.WayTo(&wanted)
	if err != nil {
		return err
	}
	return c.start(launch.Joining(way))
}
