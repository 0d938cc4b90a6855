package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"ompkit/internal/exit"
	"ompkit/internal/launch"
	"ompkit/internal/render"
	"ompkit/internal/resolve"
	"ompkit/internal/session"
)

func (c *command) runResume() error {
	ref, err := resolve.Parse(c.ref)
	if err != nil {
		return err
	}
	s, err := c.kit.Resolver().Resolve(ref)
	if err != nil {
		return err
	}
	c.WarnSkipped(c.kit.Resolver().Unreadable(ref))
	return c.act(s, os.Stdin)
}

// act resumes the chosen session, or prints what was asked for instead.
func (c *command) act(chosen *session.Session, stdin *os.File) error {
	if c.print {
		return c.PrintRow(c.kit.View(), c.kit.Row(chosen))
	}
	if target := c.kit.Target(chosen); target.NeedsDirectory() && c.in == "" && c.terminal != nil {
		if c.in = c.askDirectory(target); c.in == "" {
			return exit.Quietly(exit.Cancelled)
		}
	}
	target, err := c.kit.Confirm(chosen)
	if err != nil {
		return err
	}
	plan, err := launch.Plan(target, launch.Setup{Env: c.kit.Env, Commands: c.kit.Config.Commands, In: c.in, Args: c.forwarded})
	if err != nil {
		return err
	}
	if c.dryRun {
		if _, err := plan.Find(); err != nil {
			return err
		}
		return render.JSON(c.Out, plan.DryRun(c.kit.Env))
	}
	status, err := launch.Run(plan, stdin)
	if err != nil {
		return err
	}
	return exit.Quietly(status)
}

// askDirectory has no default, so that a second Enter after the picker's launches nothing.
func (c *command) askDirectory(target launch.Target) string {
	fmt.Fprintf(c.terminal, "%s: %s\nWhere should it run? (. for here, nothing to cancel) ", c.Name, render.Text(target.WhyNoDirectory()))
	answer, err := bufio.NewReader(c.terminal).ReadString('\n')
	if err != nil {
		fmt.Fprintln(c.terminal)
		return ""
	}
	return strings.TrimSpace(answer)
}
