package main

import (
	"slices"

	"ompkit/shell"
)

func (c *command) runInit() error {
	if c.Flags.NArg() != 1 || !slices.Contains(shell.Names, c.Flags.Arg(0)) {
		return c.Usagef("init takes one of bash, zsh and fish")
	}
	_, err := c.Out.WriteString(shell.Init(c.Flags.Arg(0)))
	return err
}
