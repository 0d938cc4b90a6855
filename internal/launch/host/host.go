// Package host knows the programs that can open a window for an agent. To add one, write
// its file and put it in the list below. An agent's own name is also a host, which its package knows about.
package host

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"ompkit/internal/sys/child"
	"ompkit/internal/sys/printable"
)

var all = []Host{tmux{}, orca{}, cmux{}}

const (
	// Terminal is the host that stands for the user's own terminal.
	Terminal = "terminal"
	// Tmux is the host that can be had without a desktop.
	Tmux = "tmux"
	// None is how a user names the host of a headless launch, which has none.
	None = "headless"
)

// Host runs an agent in a terminal of its own.
type Host interface {
	Name() string
	// Program returns the host's command.
	Program() string
	// Open opens a window, and returns the host's handle for it, or "" if it gives none.
	Open(ctx context.Context, w Window) (handle string, err error)
	// Return returns the command line that leads back to a window.
	Return(handle string) []string
	// NamesWindowWith reports whether the host sets a variable anew for each of its windows.
	NamesWindowWith(variable string) bool
}

// Multiplexer is a Host whose windows can be shown in this very terminal, and that closes one when its program ends.
type Multiplexer interface {
	Host
	// Has reports whether the window is there.
	Has(ctx context.Context, handle string) bool
	// List returns the command line that lists the windows, and says why one may not be among them.
	List() (argv []string, whyMissing string)
}

// Window is a terminal for a host to open.
type Window struct {
	// Name tells the window from all others, and Label is what a person knows it by.
	Name, Label   string
	Dir, Worktree string
	// Argv must hold nothing of the user's, as some hosts type it into a shell.
	Argv []string
}

// title is for a host that has only one name for a window.
func (w Window) title() string { return w.Label + " " + w.Name }

// Label returns the label of a window for an agent in a project, such as "claude@shop". It leaves
// out whatever a host could take for a format, a target's separator or the end of a command.
func Label(agent, project string) string {
	const maxLabel = 32
	plain := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("@_-", r) {
			return r
		}
		return '-'
	}, agent+"@"+filepath.Base(project))
	return printable.Cut(plain, maxLabel, false)
}

// Named returns a host, or nil.
func Named(name string) Host {
	for _, h := range all {
		if h.Name() == name {
			return h
		}
	}
	return nil
}

// Names returns the names of the hosts that take any agent.
func Names() []string {
	names := []string{Terminal}
	for _, h := range all {
		names = append(names, h.Name())
	}
	return names
}

// WindowPrefix is what the name of a launch's window has ahead of the launch's ID.
const WindowPrefix = "code-"

// open runs the command with which a host opens a window, and returns its output.
func open(ctx context.Context, h Host, w Window, args ...string) ([]byte, error) {
	output, err := child.Ask(ctx, child.Command{Argv: append([]string{h.Program()}, args...), Dir: w.Dir})
	if err != nil {
		return nil, fmt.Errorf("%s did not open a terminal: %w", h.Name(), err)
	}
	return output, nil
}

// hasPrefixOf reports whether a variable's name starts with a host's.
// That is the best guess for a host that does not list the variables that it sets.
func hasPrefixOf(h Host, variable string) bool {
	return strings.HasPrefix(variable, strings.ToUpper(h.Name())+"_")
}
