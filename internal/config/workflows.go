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
		return nil, exit.From(err).Hint("a project's config has only [sessions.workflows.NAME], with engine, host and prompt")
	}
	project.Path = doc.Path
	return project, nil
}

// WorkflowNames returns the user's and the project's, sorted.
func (c *Config) WorkflowNames(project *Project) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(c.Sessions.Workflows)), maps.Keys(project.Sessions.Workflows))
	slices.Sort(names)
	return slices.Compact(names)
}

// Workflow returns a workflow by its own spelling of a name. The user's beats the project's, field by field.
func (c *Config) Workflow(given string, project *Project) (name string, w Workflow, promptIsProjects bool, err error) {
	known := c.WorkflowNames(project)
	if name = Spelling(known, given); !slices.Contains(known, name) {
		failure := exit.Errorf(exit.Usage, "unknown workflow %q", given)
		if known == nil {
			return "", w, false, failure.Hint("there are none; add [sessions.workflows.NAME] to your config or the project's")
		}
		return "", w, false, failure.Hint("the workflows are: %s", strings.Join(known, ", "))
	}
	// In whatever case the project spells it, or it could get around the user's.
	find := func(s Sessions) Workflow { return s.Workflows[Spelling(slices.Sorted(maps.Keys(s.Workflows)), name)] }
	own, theirs := find(c.Sessions), find(project.Sessions)
	w = Workflow{cmp.Or(own.Agent, theirs.Agent), cmp.Or(own.Host, theirs.Host), cmp.Or(own.Prompt, theirs.Prompt)}
	return name, w, own.Prompt == "" && theirs.Prompt != "", nil
}
