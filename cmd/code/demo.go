package main

import (
	"cmp"
	"fmt"
	"time"

	"ompkit/internal/machine/demo"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/render"
	"ompkit/internal/wire"
)

func (c *command) runDemo() error {
	const thinkingTime = 400 * time.Millisecond // It is long enough to see that the screen does not wait.
	samples, err := demo.New(time.Now(), thinkingTime)
	if err != nil {
		return err
	}
	view := render.View{Home: demo.Home, Now: samples.Now, Recipe: samples.Recipe}
	c.setUpScreen(samples, view)
	if c.terminal == nil {
		listing, err := samples.List()
		if err != nil {
			return err
		}
		c.Say("the launcher needs a terminal; these are the samples that it would show")
		return c.PrintRows(view, listing.Rows)
	}
	c.launcher.Pretend = cmp.Or(c.launcher.Pretend, "demo")
	if err := c.takeOrder(); err != nil {
		return err
	}
	if c.print {
		target, err := c.launcher.Pick(c.terminal)
		if err != nil {
			return err
		}
		return c.PrintRow(view, target.Row)
	}
	open := c.launcher.Generate
	if c.words.OpensHistory {
		open = c.launcher.Browse
	}
	launched, err := open(c.terminal)
	if err != nil {
		return err
	}
	if c.order.DryRun {
		return wire.JSON(c.Out, launched.DryRun(samples.Planner().Env))
	}
	c.Say("this is a demo, and would have run")
	fmt.Fprintln(c.Out, launched.Command)
	if launched.Overlay != nil {
		fmt.Fprintf(c.Out, "# where that --config holds %s\n", printable.Text(string(launched.Overlay.Content)))
	}
	return nil
}
