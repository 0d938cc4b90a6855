// Command code starts a coding agent's session, or finds one and resumes it where it belongs.
package main

import (
	"ompkit/internal/cli"
	"ompkit/internal/cli/vscode"
	"ompkit/internal/launch/supervise"
	"ompkit/internal/machine/local"
	"ompkit/internal/ui/picker"
)

func main() { cli.Main("code", run) }

func run(p *cli.Program, args []string) error {
	switch {
	case len(args) > 0 && subcommands[args[0]] != nil:
		p.Subcommand = args[0]
		return subcommands[args[0]](p, args[1:])
	case p.Completing():
	case len(args) > 0 && args[0] == picker.Subcommand:
		return picker.Main(args[1:])
	case len(args) == 2 && args[0] == supervise.OfferCommand:
		return supervise.Offer(args[1])
	case len(args) == 2 && args[0] == supervise.TakeCommand:
		return supervise.Take(args[1], func(err error) { p.Report(err) })
	}
	c := &command{Program: p}
	c.declareFlags()
	if len(args) > 0 {
		c.agentsGrammar = local.Grammar()
	}
	if !p.Completing() && c.meantForVSCode(args) {
		if err := vscode.Exec(args); err != nil {
			return err
		}
	}
	if err := c.parse(args); err != nil {
		return err
	}
	c.terminal = cli.OpenTerminal()
	if c.demo {
		return c.runDemo()
	}
	if err := c.open(); err != nil {
		return err
	}
	switch {
	case c.ref != "":
		return c.runResume()
	case c.history:
		return c.runHistory()
	case c.new || c.dryRun && c.terminal == nil:
		return c.launch(c.prepare(c.launcher.Request))
	}
	return c.runGenerator()
}
