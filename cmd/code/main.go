// Command code finds a coding agent's session and resumes it where it belongs.
package main

import (
	"ompkit/internal/cli"
	"ompkit/internal/environ"
	"ompkit/internal/picker"
	"ompkit/internal/toolkit"
)

func main() { cli.Main("code", run) }

func run(p *cli.Program, args []string) error {
	if len(args) > 0 && args[0] == picker.Subcommand {
		return picker.Main(args[1:])
	}
	c, err := parse(p, args)
	if err != nil {
		return err
	}
	c.terminal = cli.OpenTerminal()
	if c.demo {
		return c.runDemo()
	}

	env, err := environ.Current()
	if err != nil {
		return err
	}
	if c.kit, err = toolkit.Open(env, c.selector); err != nil {
		return err
	}
	if c.ref == "" {
		return c.runHistory()
	}
	return c.runResume()
}
