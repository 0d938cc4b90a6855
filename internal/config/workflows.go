package config

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/tomldoc"
)

// Sessions is the one table that a project's config may have too.
type Sessions struct{ Workflows map[string]Workflow }

// Workflow is a launch that has a name.
type Workflow struct {
	Agent        string `toml:"engine"`
	Host, Prompt string
}

// Project is the config that comes with a repository, and so is not to be trusted with more than this.
type Project struct {
	Path     string `toml:"-"`
	Version  int
	Sessions Sessions
}

// LoadProject reads the config in a working tree, which is optional.
func LoadProject(worktree string) (*Project, error) {
	const name = "config.toml"
	dir := filepath.Join(worktree, files.ProjectDir)
	doc := tomldoc.Document{Path: filepath.Join(dir, name)}
	root, err := files.OpenConfined(dir)
	if err == nil {
		defer root.Close()
		doc.Text, err = files.ReadTextIn(root, name, maxSize)
	}
	if err != nil && !files.Missing(err) {
		return nil, exit.Errorf(exit.Usage, "%s: %s", doc.Path, files.Cause(err))
	}
	project, err := tomldoc.Decode[Project](doc, version)
	if err != nil {
		return nil, exit.From(err).
			Hint("a project's config has only [sessions.workflows.NAME], with engine, host and prompt")
	}
	project.Path = doc.Path
	return project, nil
}

// WorkflowNames returns the names of the user's and the project's workflows, sorted.
func (c *Config) WorkflowNames(project *Project) []string {
	names := slices.Collect(maps.Keys(c.Sessions.Workflows))
	names = slices.AppendSeq(names, maps.Keys(project.Sessions.Workflows))
	slices.Sort(names)
	return slices.Compact(names)
}

// Workflow returns the workflow that the user means, and its name as the config spells it.
// Where both configs have it, the user's beats the project's, field by field.
func (c *Config) Workflow(given string, project *Project) (name string, w Workflow, promptIsProjects bool, err error) {
	known := c.WorkflowNames(project)
	name = Spelling(known, given)
	if !slices.Contains(known, name) {
		return "", Workflow{}, false, unknownWorkflow(given, known)
	}
	own := c.Sessions.workflow(name)
	theirs := project.Sessions.workflow(name)
	w = Workflow{
		Agent:  cmp.Or(own.Agent, theirs.Agent),
		Host:   cmp.Or(own.Host, theirs.Host),
		Prompt: cmp.Or(own.Prompt, theirs.Prompt),
	}
	promptIsProjects = own.Prompt == "" && theirs.Prompt != ""
	return name, w, promptIsProjects, nil
}

// workflow finds a name in any letter case. A project could otherwise
// get around the user's workflow by spelling its name differently.
func (s Sessions) workflow(name string) Workflow {
	known := slices.Sorted(maps.Keys(s.Workflows))
	return s.Workflows[Spelling(known, name)]
}

func unknownWorkflow(given string, known []string) error {
	failure := exit.Errorf(exit.Usage, "unknown workflow %q", given)
	if len(known) == 0 {
		return failure.Hint("there are none; add [sessions.workflows.NAME] to your config or the project's")
	}
	return failure.Hint("the workflows are: %s", strings.Join(known, ", "))
}
