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
	c.kit.Resolver().Suggest = func(_ *session.Session, naming []string) string { return c.setup().Suggest(naming) }
	s, err := c.kit.Resolver().Resolve(ref)
	if err != nil {
		return err
	}
	c.WarnSkipped(c.kit.Resolver().Unreadable(ref))
	return c.act(s, os.Stdin)
}

// act resumes the chosen session, or prints what was asked for instead.
func (c *command) act(chosen *session.Session, stdin *os.File) error {
	row := c.kit.Row(chosen)
	if c.print {
		return c.PrintRow(c.kit.View(), row)
	}
	if launch.NeedsDirectory(row) && c.in == "" && c.terminal != nil {
		if c.in = c.askDirectory(row); c.in == "" {
			return exit.Quietly(exit.Cancelled)
		}
	}
	target, err := c.kit.Confirm(chosen)
	if err != nil {
		return err
	}
	plan, err := launch.Plan(target, c.setup())
	if err != nil {
		return err
	}
	if c.dryRun {
		if _, err := launch.Find(plan.Argv[0]); err != nil {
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

func (c *command) setup() launch.Setup {
	return launch.Setup{Env: c.kit.Env, Commands: c.kit.Config.Commands, In: c.in, Args: c.forwarded, DryRun: c.dryRun}
}

// askDirectory returns "" to cancel. It has no default, so that a second Enter after the picker's launches nothing.
func (c *command) askDirectory(row session.Row) string {
	fmt.Fprintf(c.terminal, "%s: %s\n", c.Name, render.Text(launch.WhyNoDirectory(row)))
	for answers := bufio.NewScanner(c.terminal); ; {
		fmt.Fprint(c.terminal, "Where should it run? (. for here, nothing to cancel) ")
		if !answers.Scan() {
			fmt.Fprintln(c.terminal)
			return ""
		}
		answer := strings.TrimSpace(answers.Text())
		_, err := launch.Substitute(c.kit.Env, answer)
		if answer == "" || err == nil {
			return answer
		}
		fmt.Fprintln(c.terminal, render.Text(err.Error()))
	}
}
