package main

import (
	"cmp"
	"fmt"
	"strings"

	"ompkit/internal/cli"
	"ompkit/internal/config"
	"ompkit/internal/launch/consent"
	"ompkit/internal/machine/local"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
	"ompkit/internal/sys/process"
)

// projectPrompt is the prompt of a workflow that came with the repository.
type projectPrompt struct {
	path    string // of the project's config
	consent consent.Consent
}

func projectConfig(kit *local.Machine) (*config.Project, error) {
	if kit.Roots.Trust.Refuses(kit.Env.Dir) {
		return &config.Project{}, nil
	}
	return config.LoadProject(cmp.Or(kit.Place(kit.Env.Dir).Worktree, kit.Env.Dir))
}

// takeWorkflow looks up the order's workflow, and gives the order its name and its prompt.
func (c *command) takeWorkflow(o *order) (config.Workflow, error) {
	project, err := projectConfig(c.kit)
	if err != nil {
		return config.Workflow{}, err
	}
	name, w, promptIsProjects, err := c.kit.Config.Workflow(o.workflow, project)
	o.workflow = name
	o.Prompt = w.Prompt
	if promptIsProjects {
		content := strings.Join([]string{w.Agent, w.Host, w.Prompt}, "\x00")
		o.projectPrompt = &projectPrompt{project.Path, consent.Consent{Kind: "workflow", Subject: project.Path + "#" + name, Content: content}}
	}
	return w, err
}

// askAboutPrompt shows a project's prompt whole, and stops unless the user allows it as it is now.
func (c *command) askAboutPrompt(o order) error {
	asked := o.projectPrompt
	if asked == nil || asked.consent.Given(c.kit.Env) {
		return nil
	}
	shown := exit.Errorf(exit.OK, "the prompt of %s comes from %s:", o.workflow, asked.path)
	for line := range strings.Lines(o.Prompt) {
		shown = shown.Hint("│ %s", printable.Visible(strings.TrimRight(line, "\r\n")))
	}
	switch {
	case o.allowPrompt:
		c.Report(shown)
	case c.terminal == nil || !process.InForeground():
		c.Report(shown)
		return exit.Errorf(exit.Failure, "that prompt is new or has changed, so nothing was started").
			Hint("--allow-prompt runs it, and is remembered until it changes")
	default:
		c.ReportTo(c.terminal, shown)
		if !cli.Confirm(c.terminal, fmt.Sprintf("Send it to %s, now and until it changes?", c.engine)) {
			return exit.Quietly(exit.Cancelled)
		}
	}
	if c.dryRun {
		return nil
	}
	if err := asked.consent.Remember(c.kit.Env); err != nil {
		c.Say("you will be asked again: %v", err)
	}
	return nil
}
