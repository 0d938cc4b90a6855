package main

import (
	"fmt"
	"slices"

	"ompkit/internal/engine"
	"ompkit/internal/launch/host"
	"ompkit/internal/launch/records"
	"ompkit/internal/resolve"
	"ompkit/internal/sys/printable"
)

// What attach says where it cannot join this terminal to a launch.

func (a attachment) standing() string {
	switch state := a.State(); {
	case state == records.Ended && a.ExitCode != nil && *a.ExitCode != 0:
		return fmt.Sprintf("It has ended with status %d. ", *a.ExitCode)
	case state.Over():
		return fmt.Sprintf("It has %s. ", state)
	case state == records.Running:
		return "It is running. "
	}
	return ""
}

func (a attachment) tell(what string, command ...string) {
	fmt.Fprintln(a.Out, printable.Text(what))
	if len(command) > 0 {
		fmt.Fprintln(a.Out, "  "+printable.Text(printable.Shell(command...)))
	}
}

func (a attachment) reference() resolve.Reference {
	return resolve.Reference{Agent: a.Agent, ID: a.session, Root: string(a.Root), Row: true}
}

// naming returns the arguments that name the session to our commands, or nil if they do not know it.
func (a attachment) naming() []string {
	if a.session == "" || a.kit.Agents[a.Agent] == nil {
		return nil
	}
	if s, err := a.kit.Resolver().Resolve(a.reference()); err == nil {
		return a.kit.Resolver().Naming(s)
	}
	// The agents write no file before the first prompt. With the root, a twin elsewhere is not taken for it.
	return slices.Concat([]string{a.Agent + ":" + a.session}, flagWith("--root", string(a.Root)))
}

func flagWith(flag, value string) []string {
	if value == "" {
		return nil
	}
	return []string{flag, value}
}

func (a attachment) tellHeadless() {
	if a.LogPath == "" {
		a.tell(a.standing() + "It was started headless, and no log was kept.")
	} else {
		a.tell(a.standing() + "It was started headless. Its log is " + string(a.LogPath))
	}
	if naming := a.naming(); naming != nil {
		a.tell("To read its session:", append([]string{"omp-tail"}, naming...)...)
	}
}

// tellWindow says how to get back to a launch that this terminal cannot be joined to.
func (a attachment) tellWindow() {
	name, over := string(a.Host), a.State().Over()
	switch {
	case over:
		a.tell(a.standing() + "Its directory was " + a.Cwd)
	case host.Detached(name) && a.handle != "" && name != host.Tmux:
		a.tell("It was started in "+name+". To go to it there:", host.Return(name, a.handle)...)
	case host.Detached(name):
		a.tell(fmt.Sprintf("It was started in %s. Look there for %s, in %s", name, host.WindowName(a.ID), a.Cwd))
	default:
		a.tell("It was started in a terminal, in " + a.Cwd + "; if that is still open, go back to it.")
	}

	reopen := "To reopen its session:"
	if holder := a.holder(); over && holder != nil {
		reopen = "The launch " + holder.ID + " has its session now. Once that has ended, to reopen it:"
	} else if !over {
		reopen = "Once it has ended, to reopen its session:"
	}
	switch naming := a.naming(); {
	case naming != nil:
		a.tell(reopen, slices.Concat([]string{"code", "--resume"}, naming)...)
	case a.Agent == engine.Cursor && a.session != "":
		a.tell(reopen, engine.CursorCommand(a.Cwd, a.session, nil).Argv...)
	case a.Agent == engine.Cursor:
		a.tell("Its chat's ID is not known. To pick it, in that directory:", engine.CursorProgram(), "ls")
	case a.kit.Agents[a.Agent] != nil:
		a.tell("Its session's ID is not known. To pick it, in that directory:", "code", "history")
	}
}
