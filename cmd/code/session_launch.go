package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/transform"

	"ompkit/internal/agent"
	"ompkit/internal/cli"
	"ompkit/internal/launch"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/printable"
	"ompkit/internal/sys/process"
)

func (c *command) runLaunch() error {
	process.HideArgument("--prompt") // This process lasts as long as the agent, and any user can list it.
	if err := c.readTask(); err != nil {
		return err
	}
	if err := c.open(); err != nil {
		return err
	}
	if c.machines.Selected != nil {
		return c.launchThere()
	}
	if c.order.In != "" {
		return c.Usagef("--in is for a launch on another machine; here it starts in the current directory")
	}
	r, err := c.machine.Planner().RequestInHost(c.order, c.machine.Project)
	if err != nil {
		return err
	}
	if r.ProjectPrompt != nil {
		if r.ProjectTask, err = c.askAboutPrompt(r); err != nil {
			return err
		}
	}
	return c.launchAtOnce(r)
}

// readTask completes the order with the agent's own arguments, and with a prompt from stdin.
func (c *command) readTask() error {
	task := &c.order.Task
	isEmpty := func(value string) bool { return value == "" }
	given := slices.DeleteFunc([]string{c.order.Workflow, task.Skill, task.Prompt}, isEmpty)
	switch {
	case len(given) > 1:
		return c.Usagef("give only one of --workflow, --skill and --prompt")
	case task.Headless && c.order.Host != "":
		return c.Usagef("a headless launch has no host")
	case c.Flags.NArg() > 0 && c.Flags.ArgsLenAtDash() != 0:
		return c.Usagef("a prompt goes after --prompt, and the agent's own arguments after --")
	}
	c.order.Args = arguments.Line{c.Flags.Args()}
	if task.Prompt != "-" {
		return nil
	}

	c.stdinIsSpent = true
	// One byte more than any agent takes is enough to refuse it.
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(os.Stdin, files.TextDecoder()), agent.MaxPrompt+1))
	task.Prompt = string(text)
	if err == nil && strings.TrimSpace(task.Prompt) == "" {
		return exit.Errorf(exit.Usage, "stdin has no prompt")
	}
	return err
}

// askAboutPrompt shows a project's prompt whole, and reports whether the user allows it.
func (c *command) askAboutPrompt(r launch.Request) (bool, error) {
	shown := exit.Errorf(exit.OK, "the prompt of %s comes from %s:", r.Workflow, r.ProjectPrompt.Path)
	for line := range strings.Lines(r.Task.Prompt) {
		shown = shown.Hint("│ %s", printable.Visible(strings.TrimRight(line, "\r\n")))
	}
	if r.ProjectTask || c.terminal == nil || !process.InForeground() {
		c.Report(shown)
		return r.ProjectTask, nil
	}
	c.ReportTo(c.terminal, shown)
	if !cli.Confirm(c.terminal, fmt.Sprintf("Send it to %s, now and until it changes?", r.Agent())) {
		return false, exit.Quietly(exit.Cancelled)
	}
	return true, nil
}
