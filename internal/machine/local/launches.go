package local

import (
	"path/filepath"

	"ompkit/internal/launch"
	"ompkit/internal/launch/host"
	"ompkit/internal/launch/records"
	"ompkit/internal/session"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/files"
)

// Stores returns where the records of launches in a repository, or in none, are kept.
func (k *Machine) Stores(repository string) records.Stores {
	if repository == "" || k.Roots.Trust.Refuses(repository) {
		return records.Stores{k.Env.StateDir()}
	}
	return records.Stores{filepath.Join(repository, files.ProjectDir), k.Env.StateDir()}
}

// wayIn returns the command that joins a running session where it is, or nil if none is known.
func (k *Machine) wayIn(target launch.Target) *child.Command {
	if target.Job != "" {
		inRoot := launch.Target{By: target.By, Trust: target.Trust, Into: target.Root()}
		if command, err := launch.Plan(inRoot, launch.Setup{Env: k.Env, Commands: k.Config.Commands, Args: []string{"attach", target.Job}}); err == nil {
			return &command
		}
	}
	launches, _ := k.Stores(target.Place.Repo).List()
	of := records.Record{Agent: target.Agent, HostSessionID: records.Text(target.ID), Root: records.Text(target.Root().Dir)}
	for _, r := range launches {
		if r.SameSession(of) && r.State() == records.Running && host.Detached(string(r.Host)) && r.HostHandle != "" {
			return &child.Command{Argv: host.Return(string(r.Host), string(r.HostHandle))}
		}
	}
	return nil
}

// Target returns a session as something to launch.
func (k *Machine) Target(s *session.Session) launch.Target {
	target := launch.Target{
		Row: k.Row(s), By: k.Agents[s.Agent], Trust: k.Roots.Trust,
		Lookalikes: k.Resolver().Lookalikes(s), Naming: k.Resolver().Naming(s),
	}
	if s.Running == session.Running || s.OnlyInJob {
		target.WayIn = k.wayIn(target)
	}
	if s.Successor != nil {
		last := *s.Successor
		last.Successor = nil
		target.Next = new(k.Target(&last))
	}
	return target
}
