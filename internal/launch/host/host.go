// Package host knows the places in which an agent can run.
package host

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"ompkit/internal/engine"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
)

// The hosts that take any engine. Each engine's name is also a host, for that engine alone.
const (
	Terminal = "terminal"
	Tmux     = "tmux"
	Orca     = "orca"
	Cmux     = "cmux"
)

var general = []string{Terminal, Tmux, Orca, Cmux}

// Names returns those of all hosts.
func Names() []string { return slices.Concat(general, engine.Names()) }

// Check returns an error if a host is unknown, or cannot run an engine.
func Check(host, engineName string) error {
	valid := strings.Join(append(slices.Clone(general), engineName), ", ")
	switch {
	case !slices.Contains(Names(), host):
		return exit.Errorf(exit.Usage, "unknown host %q", host).Hint("the hosts for %s are: %s", engineName, valid)
	case !slices.Contains(general, host) && host != engineName:
		return exit.Errorf(exit.Usage, "the host %s runs only the engine %[1]s, and not %s", host, engineName).
			Hint("the hosts for %s are: %s", engineName, valid)
	}
	return nil
}

// Detached reports whether a host runs the agent in a terminal of its own.
func Detached(host string) bool { return host != Terminal && slices.Contains(general, host) }

// Program returns a detached host's command.
func Program(host string) string {
	switch {
	case host != Orca:
		return host
	case runtime.GOOS == "linux": // where orca is the screen reader, and would start to speak
		return cmp.Or(os.Getenv("ORCA_CLI_COMMAND"), "orca-ide")
	}
	return cmp.Or(os.Getenv("ORCA_CLI_COMMAND"), Orca)
}

// Window is a terminal for a host to open.
type Window struct {
	Name          string
	Dir, Worktree string
	Argv          []string // which must hold nothing of the user's, as two of the hosts type it into a shell
}

var cmuxWorkspace = regexp.MustCompile(`workspace:\d+|[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`)

// Open has a detached host open a window, and returns the host's handle for it, or "" if it gives none.
func Open(ctx context.Context, host string, w Window) (handle string, err error) {
	var args []string
	switch host {
	case Tmux: // it starts in the client's directory, whereas -c would expand a # in the path
		args = append([]string{"new-session", "-d", "-s", w.Name, "--"}, w.Argv...)
	case Orca:
		args = []string{"terminal", "create", "--worktree", "path:" + cmp.Or(w.Worktree, w.Dir), "--title", w.Name, "--command", printable.Shell(w.Argv...), "--json"}
	case Cmux:
		args = []string{"new-workspace", "--name", w.Name, "--cwd", w.Dir, "--command", printable.Shell(w.Argv...)}
	}
	output, err := child.Ask(ctx, child.Command{Argv: append([]string{Program(host)}, args...), Dir: w.Dir})
	switch {
	case err != nil:
		return "", fmt.Errorf("%s did not open a terminal: %w", host, err)
	case host == Orca:
		return gjson.GetBytes(output, "result.terminal.handle").Str, nil
	case host == Cmux:
		return cmuxWorkspace.FindString(string(output)), nil
	}
	return w.Name, nil
}

// NamesWindowWith reports whether a host sets a variable anew for each of its windows. Orca and cmux do
// not list theirs, so any with their prefix counts. A tmux server's are only those that it was started with.
func NamesWindowWith(host, variable string) bool {
	return host != Tmux && strings.HasPrefix(variable, strings.ToUpper(host)+"_")
}

// WindowName returns what a host is to call a launch's terminal.
func WindowName(launchID string) string { return "code-" + launchID }

// Return returns the command that leads back to a detached host's window.
func Return(host, handle string) []string {
	switch {
	case host == Orca:
		return []string{Program(host), "terminal", "switch", "--terminal", handle}
	case host == Cmux:
		return []string{Cmux, "select-workspace", "--workspace", handle}
	case os.Getenv("TMUX") != "":
		return []string{Tmux, "switch-client", "-t", "=" + handle} // without the =, a prefix would do
	}
	return []string{Tmux, "attach-session", "-t", "=" + handle}
}

// TmuxHas reports whether the tmux that is in reach has a session.
func TmuxHas(ctx context.Context, handle string) bool {
	_, err := child.Ask(ctx, child.Command{Argv: []string{Tmux, "has-session", "-t", "=" + handle}})
	return err == nil
}
