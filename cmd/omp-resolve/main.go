// Command omp-resolve turns a reference into exactly one session.
package main

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"

	"ompkit/internal/agent/omp/shim"
	"ompkit/internal/cli"
	"ompkit/internal/cli/complete"
	"ompkit/internal/launch"
	"ompkit/internal/machine/local"
	"ompkit/internal/remote"
	"ompkit/internal/remote/protocol"
	"ompkit/internal/resolve"
	"ompkit/internal/session"
	"ompkit/internal/sys/exit"
	"ompkit/internal/ui/render"
)

// The shim has to become OMP on the main thread. On any other, Linux would for a moment
// show the process as gone, and another launch would take its claim for a dead one.
func init() { runtime.LockOSThread() }

func main() { cli.Main("omp-resolve", commands) }

type command struct {
	*cli.Program
	machines                    *remote.Group
	machine                     *local.Machine
	view                        render.View
	printCommand, scan, execOMP bool
}

func commands(p *cli.Program) *cli.Command {
	c := &command{Program: p}
	flags := []cli.Flag{
		{Name: "command", Help: "print the shell command that resumes it", Into: cli.Switch(&c.printCommand)},
		{Name: "scan", Help: "leave stdin alone and search every root", Into: cli.Switch(&c.scan)},
		{Name: "exec", Help: "run omp, finding the session that its arguments name", Into: cli.Switch(&c.execOMP)},
	}
	return &cli.Command{
		Synopsis: []string{
			"omp-resolve [--command] [--scan] [SELECTORS] [REF]",
			"omp-resolve --exec -- OMP_ARGUMENTS...",
		},
		About: `Prints the one session that REF names, or lists the candidates and fails. REF is
[provider:]ID, where the first or last 4 or more characters of ID will do, or
the path of a session's file. Rows piped in are the only candidates; without
REF, each row or REF on stdin is resolved.`,
		Flags: slices.Concat(flags, p.SelectorFlags(), p.MachineFlag()),
		Notes: "Exit status: 1 no such session, 2 usage, 3 ambiguous, 4 untrusted.",
		Examples: []string{
			"omp-resolve claude:7e77a3b19",
			"omp-sessions --here | omp-resolve 01a2",
			"omp-sessions -n 1 | omp-resolve --command",
			"omp-resolve --exec -- --resume 7e77a3b19",
		},
		Operands: complete.Sessions,
		Run:      c.run,
	}
}

func (c *command) run() error {
	piped := !c.scan && cli.StdinIsPiped()
	switch {
	case c.execOMP && (c.Flags.NFlag() > 1 || c.Flags.NArg() > 0 && c.Flags.ArgsLenAtDash() != 0):
		return c.Usagef("--exec takes only OMP's own arguments, after --")
	case c.execOMP:
		return shim.Exec(c.Flags.Args(), c.Program)
	case c.Flags.NArg() > 1:
		return c.Usagef("more than one reference; pipe them in, one to a line")
	case c.Flags.NArg() == 0 && !piped:
		return c.Usagef("no reference, and nothing on stdin")
	}

	var err error
	if c.machines, err = c.OpenAll(); err != nil {
		return err
	}
	c.machine = c.machines.Here
	c.view = cli.View(c.machine)
	if c.Flags.NArg() == 0 {
		return c.resolveLines()
	}
	ref, err := resolve.Parse(c.Flags.Arg(0))
	if err != nil {
		return err
	}
	if piped {
		if err := c.readCandidates(); err != nil {
			return err
		}
	}
	if err := c.resolve(ref); err != nil {
		return err
	}
	c.warnUnreadable(ref)
	return nil
}

func (c *command) resolveLines() error {
	status, err := c.EachReference("", c.resolve)
	c.warnUnreadable(resolve.Reference{})
	return cmp.Or(err, exit.Quietly(status))
}

func (c *command) warnUnreadable(ref resolve.Reference) {
	if c.machines.HasHere {
		c.WarnSkipped(c.machine.Resolver().Unreadable(ref))
	}
}

// readCandidates fails on any line that it cannot read, which might have been the second match.
func (c *command) readCandidates() error {
	status, err := c.EachReference("--scan searches every root instead", c.machines.AddCandidate)
	c.machines.OnlyAmongCandidates()
	return cmp.Or(err, exit.Quietly(status))
}

func (c *command) find(ref resolve.Reference) (*session.Session, error) {
	lookup := remote.Lookup{Purpose: protocol.ToShow, Command: "omp-resolve"}
	if c.printCommand {
		lookup = remote.Lookup{Purpose: protocol.ToResume, Command: "omp-resolve --command"}
	}
	lookup.Here = func(ref resolve.Reference) (*session.Session, error) {
		resolver := c.machine.Resolver()
		resolver.Suggest = resolve.Suggesting(lookup.Command)
		if c.printCommand {
			return resolver.Resolve(ref)
		}
		return resolver.ResolveReadable(ref)
	}
	return c.machines.Resolve(ref, lookup)
}

func (c *command) resolve(ref resolve.Reference) error {
	s, err := c.find(ref)
	if err != nil {
		return err
	}
	if s.Empty {
		c.Say("%s has no conversation, so it is not listed and cannot be resumed", s.Ref())
	}
	if !c.printCommand {
		return c.PrintRow(c.view, c.machines.Row(s))
	}
	if s.Running == session.Yes {
		c.Say("%s is running now; end that before you run this", s.Ref())
	}
	if s.Far != nil {
		peer := c.machines.Peer(s.Machine())
		_, err = fmt.Fprintln(c.Out, peer.Code(true, "", append([]string{"--resume"}, peer.Naming(s)...)...))
		return err
	}
	target := c.machine.Target(s)
	request := launch.Request{Resume: &target, Bare: true, Allowed: launch.Allowed{Running: true}}
	plan, err := c.machine.Planner().Review(request)
	if err != nil {
		return c.machine.Planner().ReferToCode(request, err)
	}
	// Only code can give a session a vault's token or a file of settings, or read its own model for it.
	if !plan.NeedsOnlyArguments() || plan.MayLoseModel {
		_, err = fmt.Fprintln(c.Out, request.Suggest(target.Naming))
		return err
	}
	_, err = fmt.Fprintln(c.Out, plan.Command)
	return err
}
