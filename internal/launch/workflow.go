package launch

import (
	"cmp"
	"slices"
	"strings"

	"ompkit/internal/agent"
	"ompkit/internal/config"
	"ompkit/internal/launch/consent"
	"ompkit/internal/launch/host"
	"ompkit/internal/sys/exit"
)

// ProjectPrompt is a workflow's prompt that came with the repository.
type ProjectPrompt struct {
	// Path is that of the project's config.
	Path    string
	consent consent.Consent
}

// RequestInHost is Request for code session launch. The agent and the host come from the flag,
// else from the workflow, else from the defaults. The project's config is read only for a workflow.
func (p *Planner) RequestInHost(o Order, loadProject func() (*config.Project, error)) (Request, error) {
	var w config.Workflow
	var asked *ProjectPrompt
	if o.Workflow != "" {
		found, err := p.findWorkflow(o.Workflow, loadProject)
		if err != nil {
			return Request{}, err
		}
		w = found.workflow
		asked = found.unallowedPrompt
		o.Workflow = found.name
		o.Task.Prompt = w.Prompt
	}

	flaggedHost := o.Host
	if !o.Task.Headless {
		o.Host = strings.ToLower(cmp.Or(o.Host, w.Host, p.Config.Host.Default, host.Terminal))
	}
	o.Agent = cmp.Or(o.Agent, w.Agent)
	if o.Agent == "" && p.Agents.Named(o.Host) != nil && !slices.Contains(host.Names(), o.Host) {
		o.Agent = o.Host
	}
	r, err := p.Request(o)
	if err != nil {
		return Request{}, err
	}
	r.Workflow = o.Workflow
	r.ProjectPrompt = asked

	if o.Agent == "" && o.Remembered.Agent == "" && p.Installed() == nil {
		return Request{}, exit.Errorf(exit.Failure, "no engine is on PATH").
			Hint("install one of: %s", strings.Join(p.Agents.Names(), ", "))
	}
	jobs, hasJobs := p.Agents.Named(r.Agent()).(agent.Backgrounder)
	if hasJobs && jobs.AsksForBackground(r.Args.Words()) {
		return Request{}, exit.Errorf(exit.Usage, "the background mode of %s is --host %[1]s", r.Agent())
	}
	if r.Task.Headless {
		return r, nil
	}
	return r, p.checkHost(r, flaggedHost, w)
}

// foundWorkflow is a workflow with its name as the config spells it.
type foundWorkflow struct {
	name     string
	workflow config.Workflow
	// unallowedPrompt is set if the prompt is the project's, and the user has not allowed it as it is.
	unallowedPrompt *ProjectPrompt
}

// findWorkflow looks a workflow up in the user's config and the project's.
func (p *Planner) findWorkflow(given string, loadProject func() (*config.Project, error)) (foundWorkflow, error) {
	project, err := loadProject()
	if err != nil {
		return foundWorkflow{}, err
	}
	name, w, promptIsProjects, err := p.Config.Workflow(given, project)
	if err != nil {
		return foundWorkflow{}, err
	}
	found := foundWorkflow{name: name, workflow: w}
	if promptIsProjects {
		found.unallowedPrompt = p.askAbout(project, name, w)
	}
	return found, nil
}

// askAbout returns the prompt to ask the user about, or nil if the user has allowed a project's workflow as it is now.
func (p *Planner) askAbout(project *config.Project, name string, w config.Workflow) *ProjectPrompt {
	content := strings.Join([]string{w.Agent, w.Host, w.Prompt}, "\x00")
	asked := consent.Consent{Kind: "workflow", Subject: project.Path + "#" + name, Content: content}
	if asked.Given(p.Env) {
		return nil
	}
	return &ProjectPrompt{Path: project.Path, consent: asked}
}

// checkHost returns an error if a request's host is unknown or cannot run its agent.
// The error says where the host came from.
func (p *Planner) checkHost(r Request, flagged string, w config.Workflow) error {
	if r.Host == r.Agent() || slices.Contains(host.Names(), r.Host) {
		return nil
	}
	failure := exit.Errorf(exit.Usage, "unknown host %q", r.Host)
	if p.Agents.Named(r.Host) != nil {
		failure = exit.Errorf(exit.Usage, "the host %s runs only the engine %[1]s, and not %s", r.Host, r.Agent())
	}
	hosts := append(host.Names(), r.Agent())
	failure = failure.Hint("the hosts for %s are: %s", r.Agent(), strings.Join(hosts, ", "))
	switch {
	case r.Host == host.None:
		return failure.Hint("--headless runs it in none")
	case flagged != "":
		return failure
	case w.Host != "":
		return failure.Hint("it is the host of the workflow %s; --host beats that", r.Workflow)
	}
	return failure.Hint("it is host.default in your config; --host beats that")
}
