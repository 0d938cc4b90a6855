package main

import (
	"ompkit/internal/launch/restore"
	"ompkit/internal/launch/supervise"
	"ompkit/internal/sys/arguments"
)

func (c *command) runStop() error {
	if c.Flags.NArg() != 1 || c.Flags.Arg(0) == "" {
		return c.Usagef("session stop takes one LAUNCH, as code session list shows them")
	}
	if err := c.open(); err != nil {
		return err
	}
	peer, err := c.machineOf(c.Flags.Arg(0), "session stop", false)
	if err != nil {
		return err
	}
	if peer != nil {
		return c.runThere(peer, "", "", "stop", arguments.End, c.Flags.Arg(0))
	}
	found, err := c.findLaunch(c.Flags.Arg(0), "session stop")
	if err != nil {
		return err
	}
	note, hasNote := restore.NotesOf(c.machine.Env).Of(found.ID)
	if err := supervise.Stop(c.machine.Env, c.machine.Agents, found.Record); err != nil {
		return err
	}
	c.Say("stopped %s (%s)", found.ID, found.Agent)
	if !hasNote {
		return nil
	}
	// An agent that had to be killed has left the same trace as one that was cut off.
	return c.machine.ToRestore().DismissSessionOf(note)
}
