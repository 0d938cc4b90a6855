// Package ssh makes the commands that run ompkit on another machine, with the user's own ssh, config and keys.
package ssh

import (
	"fmt"
	"path"
	"slices"
	"time"

	"ompkit/internal/sys/child"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/printable"
)

// Program is OpenSSH's client.
const Program = "ssh"

// Patience is how long a machine may stay silent.
const Patience = 10 * time.Second

// Host is a machine that ssh can reach.
type Host struct {
	Destination string
	// Bin is the directory that ompkit is in there, or "" if it is on the PATH that ssh gives a command.
	Bin string
}

// Background returns the command that runs a program there for ompkit's own use. It never asks for a password.
// It leaves out what the user's config sets up for a login, such as forwarded ports, and leaves no master running.
func (h Host) Background(program string, args ...string) child.Command {
	options := []string{"-T", "-a", "-x"}
	for _, option := range []string{
		"BatchMode=yes", "ClearAllForwardings=yes", "ControlMaster=no", "PermitLocalCommand=no",
		// These two end ssh on a dead line even if ompkit has been killed.
		fmt.Sprint("ConnectTimeout=", 2*Patience.Seconds()), fmt.Sprint("ServerAliveInterval=", Patience.Seconds()),
	} {
		options = append(options, "-o", option)
	}
	command := h.command(options, program, args)
	// The ssh that leads to a jump host does not get BatchMode, and would ask in a window.
	command.Set = map[string]string{"SSH_ASKPASS_REQUIRE": "never"}
	return command
}

// Foreground returns the command that runs a program there for the user, with or without a terminal.
func (h Host) Foreground(withTerminal bool, program string, args ...string) child.Command {
	terminal := "-T"
	if withTerminal {
		terminal = "-t"
	}
	// At its usual level, ssh would follow each run with "Connection closed".
	return h.command([]string{terminal, "-o", "LogLevel=ERROR"}, program, args)
}

// command quotes each word, since ssh gives them all as one line to the user's shell there.
func (h Host) command(options []string, program string, args []string) child.Command {
	var home string
	dir := h.Bin
	if environ.HasTilde(dir) {
		home = "~/" // A shell expands the tilde only if the slash behind it is not quoted either.
		dir = "." + dir[len("~"):]
	}
	line := home + printable.ForShell(append([]string{path.Join(dir, program)}, args...)...)
	// ssh refuses a command for a host whose config has one already.
	rest := []string{"-o", "RemoteCommand=none", "--", h.Destination, line}
	return child.Command{Argv: slices.Concat([]string{Program}, options, rest)}
}
