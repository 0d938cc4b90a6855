// Command omp-resolve turns a reference into exactly one session.
package main

import (
	"cmp"
	"fmt"
	"runtime"

	"ompkit/internal/agent/omp/shim"
	"ompkit/internal/cli"
	"ompkit/internal/cli/complete"
	"ompkit/internal/machine/local"
	"ompkit/internal/preflight"
	"ompkit/internal/resolve"
	"ompkit/internal/session"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/render"
)

const usage = `Usage: omp-resolve [--command] [--scan] [SELECTORS] [REF]
       omp-resolve --exec -- OMP_ARGUMENTS...

Prints the one session that REF names, or lists the candidates and fails. REF is
[provider:]ID, where the first or last 4 or more characters of ID will do, or
the path of a session's file. Rows piped in are the only candidates; without
REF, each line of stdin is resolved.

      --command          print the shell command that resumes it
      --scan             leave stdin alone and search every root
      --exec             run omp, finding the session that its arguments name
      --format FORMAT    text or json
  -h, --help             print this
      --version          print the version

` + cli.SelectorUsage + `
Exit status: 1 no such session, 2 usage, 3 ambiguous, 4 untrusted.

Examples:
  omp-resolve claude:7e77a3b19
  omp-sessions --here | omp-resolve 01a2
  omp-sessions -n 1 | omp-resolve --command
  omp-resolve --exec -- --resume 7e77a3b19
`

// The shim has to become OMP on the main thread. On any other, Linux would for a moment
// show the process as gone, and another launch would take its claim for a dead one.
func init() { runtime.LockOSThread() }

func main() { cli.Main("omp-resolve", run) }

type command struct {
	*cli.Program
	kit          *local.Machine
	view         render.View
	printCommand bool
}

func run(p *cli.Program, args []string) error {
	c := &command{Program: p}
	p.SelectorFlags()
	p.Operands = complete.Sessions
	p.Flags.BoolVar(&c.printCommand, "command", false, "")
	scan := p.Flags.Bool("scan", false, "")
	execOMP := p.Flags.Bool("exec", false, "")
	if err := p.Parse(args, usage); err != nil {
		return err
	}
	piped := !*scan && cli.StdinIsPiped()
	switch {
	case *execOMP && (p.Flags.NFlag() > 1 || p.Flags.NArg() > 0 && p.Flags.ArgsLenAtDash() != 0):
		return p.Usagef("--exec takes only OMP's own arguments, after --")
	case *execOMP:
		return shim.Exec(p.Flags.Args(), p)
	case p.Flags.NArg() > 1:
		return p.Usagef("more than one reference; pipe them in, one to a line")
	case p.Flags.NArg() == 0 && !piped:
		return p.Usagef("no reference, and nothing on stdin")
	}

	var err error
	if c.kit, err = p.Open(); err != nil {
		return err
	}
	c.view, c.kit.Resolver().Suggest = c.kit.View(), c.suggest
	if p.Flags.NArg() == 0 {
		return c.resolveLines()
	}
	ref, err := resolve.Parse(p.Flags.Arg(0))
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
	p.WarnSkipped(c.kit.Resolver().Unreadable(ref))
	return nil
}

func (c *command) resolveLines() error {
	status, err := c.EachReference("", c.resolve)
	c.WarnSkipped(c.kit.Resolver().Unreadable(resolve.Reference{}))
	return cmp.Or(err, exit.Quietly(status))
}

// readCandidates fails on any line that it cannot read, which might have been the second match.
func (c *command) readCandidates() error {
	var candidates []resolve.Reference
	status, err := c.EachReference("--scan searches every root instead", func(ref resolve.Reference) error {
		candidates = append(candidates, ref)
		return nil
	})
	c.kit.Resolver().OnlyAmong(candidates)
	return cmp.Or(err, exit.Quietly(status))
}

func (c *command) resolve(ref resolve.Reference) error {
	s, err := c.kit.Resolver().Resolve(ref)
	if err != nil {
		return err
	}
	if !c.printCommand {
		return c.PrintRow(c.view, c.kit.Row(s))
	}
	if s.Running == session.Running {
		c.Say("%s is running now; end that before you run this", s.Ref())
	}
	target := c.kit.Target(s)
	checks := preflight.New(c.kit)
	request := preflight.Request{Resume: &target, Plain: true, Allowed: preflight.Allowed{Running: true}}
	plan, err := checks.Review(request)
	if err != nil {
		return checks.ReferToCode(request, err)
	}
	_, err = fmt.Fprintln(c.Out, plan.Command)
	return err
}

func (c *command) suggest(_ *session.Session, naming []string) string {
	if c.printCommand {
		return "omp-resolve --command " + printable.Shell(naming...)
	}
	return "omp-resolve " + printable.Shell(naming...)
}
