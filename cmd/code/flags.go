package main

import (
	"os"
	"slices"

	"github.com/spf13/pflag"

	"ompkit/internal/agent/omp"
	"ompkit/internal/cli"
	"ompkit/internal/roots"
	"ompkit/internal/toolkit"
)

const usage = `Usage: code [history] [--all] [ARGUMENTS...]
       code history --print
       code --resume REF [ARGUMENTS...]
       code --demo

Resumes a session of OMP, Claude Code or Codex in its own root and directory.
Without REF it opens a picker on this repository's sessions, or on the rows that
are piped in: type to filter, ctrl-r for all sessions, ctrl-t to read one live,
Enter to resume, Esc to leave. ARGUMENTS go to the agent.

  -r, --resume REF       [provider:]ID, 4 or more of its first or last
                         characters, or the path of the session's file
      --all              open the picker on all sessions
      --print            with history: print the chosen row instead
      --in DIR           where to run, if the session's directory is gone
      --dry-run          print {argv, env, dir} and start nothing
      --demo             try the picker on made-up sessions
      --profile NAME     look only in this profile or configured root
      --root DIR         look only in this root
      --session-dir DIR  look only in this OMP session directory
      --format FORMAT    text or json, for --print
  -h, --help             print this
      --version          print the version

Examples:
  code
  code --resume claude:7e77a3b19 --model opus
  omp-sessions --provider codex | code history
  code history --print | jq -r .path
`

// These are code's own, so that no script comes to rely on their reaching the agent.
var (
	reservedFlags    = []string{"--preset", "--vault", "--force", "--grep"}
	reservedCommands = []string{"session", "init"}
)

// command is one run of code.
type command struct {
	*cli.Program
	ref       string
	forwarded []string
	selector  roots.Selector
	in        string

	all, print, dryRun, demo bool

	kit      *toolkit.Kit
	terminal *os.File // nil if there is nobody to ask
}

// parse separates code's flags from the agent's. It reads them all by OMP's
// grammar, so that in "--system-prompt --dry-run" the second word stays a value.
func parse(p *cli.Program, argv []string) (*command, error) {
	c := &command{Program: p}
	p.RootFlags(&c.selector)
	p.StringFlag(&c.in, "in")
	p.Flags.BoolVar(&c.all, "all", false, "")
	p.Flags.BoolVar(&c.dryRun, "dry-run", false, "")
	p.Flags.BoolVar(&c.demo, "demo", false, "")
	own, switches := []string{"-h"}, []string{"--all", "--dry-run", "--demo"}

	args := omp.Parse(argv, switches...)
	first := args.FirstWord()
	subcommand := ""
	if first >= 0 && !args[:first].Has(omp.ResumeFlags...) {
		subcommand = args[first].Value
	}
	if slices.Contains(reservedCommands, subcommand) {
		return nil, p.Usagef("%s is reserved, and does nothing in this release", subcommand)
	}
	if subcommand == "help" {
		return nil, p.Parse([]string{"--help"}, usage)
	}
	history := subcommand == "history"
	if history {
		args = slices.Delete(args, first, first+1)
	}
	if history || args.Has("--demo") { // elsewhere, --print is the agent's
		p.Flags.BoolVar(&c.print, "print", false, "")
	}
	p.Flags.VisitAll(func(flag *pflag.Flag) { own = append(own, "--"+flag.Name) })

	var ownWords []string
	for _, arg := range args {
		if slices.Contains(reservedFlags, arg.Flag) {
			return nil, p.Usagef("%s is reserved, and does nothing in this release", arg.Flag)
		}
		if slices.Contains(own, arg.Flag) {
			ownWords = append(ownWords, arg.Raw...)
		}
	}
	if err := p.Parse(ownWords, usage); err != nil {
		return nil, err
	}
	return c, c.takeReference(args.Without(own...))
}

func (c *command) takeReference(args omp.Args) error {
	isResume := func(arg omp.Arg) bool { return slices.Contains(omp.ResumeFlags, arg.Flag) }
	if at := slices.IndexFunc(args, isResume); at >= 0 {
		end := at + 1
		bare := args[at].Bare()
		if bare && end < len(args) && args[end].Flag == "" {
			end++ // one of code's own flags stood between the flag and its value
		}
		c.ref = args[end-1].Value
		// A bare flag asks for the picker, but an empty value is an unset shell variable.
		if c.ref == "" && (end > at+1 || !bare) {
			return c.Usagef("%s needs a reference, and this one is empty", args[at].Flag)
		}
		args = slices.Delete(args, at, end)
	}
	c.forwarded = args.Words()
	switch {
	case slices.ContainsFunc(args, isResume):
		return c.Usagef("more than one session to resume")
	case c.demo && c.ref != "":
		return c.Usagef("--demo opens the picker, and takes no reference")
	}
	return nil
}
