package main

import (
	"fmt"
	"time"

	"ompkit/internal/demo"
	"ompkit/internal/launch"
	"ompkit/internal/render"
)

func (c *command) runDemo() error {
	samples, err := demo.New(time.Now())
	if err != nil {
		return err
	}
	if c.terminal == nil {
		c.Say("the picker needs a terminal; these are the samples that it would show")
		return c.PrintRows(samples.View, samples.Rows)
	}
	picker := c.picker(samples.Rows, samples.Here, samples.View, demo.Events)
	picker.Footer = "Made-up sessions: nothing will be run."
	row, err := picker.Pick(c.terminal)
	if err != nil {
		return err
	}
	if c.print {
		return c.PrintRow(samples.View, row)
	}
	plan, err := launch.Plan(samples.Target(row), launch.Setup{Env: samples.Env, Args: c.forwarded})
	if err != nil {
		return err
	}
	if c.dryRun {
		return render.JSON(c.Out, plan.DryRun(samples.Env))
	}
	c.Say("this would resume %s with", row.Ref())
	_, err = fmt.Fprintln(c.Out, plan)
	return err
}
