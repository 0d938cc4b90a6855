package main

import (
	"fmt"
	"time"

	"ompkit/internal/machine/demo"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/launcher"
	"ompkit/internal/wire"
)

func (c *command) runDemo() error {
	samples, err := demo.New(time.Now())
	if err != nil {
		return err
	}
	if c.terminal == nil {
		c.Say("the launcher needs a terminal; these are the samples that it would show")
		return c.PrintRows(samples.View, samples.Rows)
	}
	const thinkingTime = 400 * time.Millisecond // enough to see that the screen does not wait
	c.launcher = launcher.Launcher{
		Preflight: samples.Preflight(thinkingTime), View: samples.View, Events: demo.Events, Pretend: "demo",
		List: func() (*launcher.Listing, error) {
			return &launcher.Listing{Rows: samples.Rows, Here: samples.Here, Target: samples.Target}, nil
		},
	}
	if err := c.applyFlags(); err != nil {
		return err
	}
	if c.print {
		target, err := c.launcher.Pick(c.terminal)
		if err != nil {
			return err
		}
		return c.PrintRow(samples.View, target.Row)
	}
	open := c.launcher.Generate
	if c.history {
		open = c.launcher.Browse
	}
	launched, err := open(c.terminal)
	if err != nil {
		return err
	}
	if c.dryRun {
		return wire.JSON(c.Out, launched.DryRun(samples.Kit.Env))
	}
	c.Say("this is a demo, and would have run")
	fmt.Fprintln(c.Out, launched.Command)
	if launched.Overlay != nil {
		fmt.Fprintf(c.Out, "# where that --config holds %s\n", printable.Text(string(launched.Overlay.Content)))
	}
	return nil
}
