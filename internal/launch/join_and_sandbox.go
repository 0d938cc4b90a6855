package launch

import (
	"ompkit/internal/agent"
	"ompkit/internal/launch/host"
	"ompkit/internal/roots"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/exit"
)

// The commands in this file open no session of a root, and so need none of the checks.

// Joining returns a command that leads to what is running already, as something to run.
func Joining(command child.Command) Checked {
	return Checked{Plan: Plan{Command: command, Joins: true}}
}

// AttachToJob returns the command that joins a background job in a root.
func (p *Planner) AttachToJob(a agent.Agent, root *roots.Root, job string) child.Command {
	request := agent.Request{Into: root, Program: p.Program(a), Env: p.Env, Dir: p.Env.Dir}
	return a.InAccount(request, a.(agent.Backgrounder).AttachArgs(job))
}

// AttachToRecordedJob is AttachToJob for the root that a launch record names, which may be "".
func (p *Planner) AttachToRecordedJob(a agent.Agent, recordedRoot, job string) (child.Command, error) {
	root, err := p.destination(a, recordedRoot)
	if err != nil {
		return child.Command{}, err
	}
	return p.AttachToJob(a, root, job), nil
}

// Sandbox returns a new session here in the sandbox. Nothing of the setup goes in with it.
func (p *Planner) Sandbox() (Checked, error) {
	sandboxer, found := agent.First[agent.Sandboxer](p.Agents).(agent.Sandboxer)
	if !found {
		return Checked{}, exit.Errorf(exit.Failure, "no agent has a sandbox")
	}
	command := child.Command{Argv: sandboxer.Sandbox(p.Env.Dir), Dir: p.Env.Dir}
	_, err := p.System.Find(command.Argv[0])
	return Checked{Plan: Plan{Command: command, Agent: command.Argv[0], Host: host.Terminal}}, err
}
