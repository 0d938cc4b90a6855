package host

import (
	"context"
	"os"

	"ompkit/internal/sys/child"
)

type tmux struct{}

func (tmux) Name() string    { return Tmux }
func (tmux) Program() string { return "tmux" }

// Open lets the session start in the client's directory, because -c would expand a # in the path.
func (t tmux) Open(ctx context.Context, w Window) (string, error) {
	args := append([]string{"new-session", "-d", "-s", w.Name, "-n", w.Label, "--"}, w.Argv...)
	if _, err := open(ctx, t, w, args...); err != nil {
		return "", err
	}
	return w.Name, nil
}

func (t tmux) Return(handle string) []string {
	if os.Getenv("TMUX") != "" {
		return []string{t.Program(), "switch-client", "-t", exactly(handle)}
	}
	return []string{t.Program(), "attach-session", "-t", exactly(handle)}
}

// NamesWindowWith is false, since a server's variables are only those that it was started with.
func (tmux) NamesWindowWith(string) bool { return false }

func (t tmux) Has(ctx context.Context, handle string) bool {
	_, err := child.Ask(ctx, child.Command{Argv: []string{t.Program(), "has-session", "-t", exactly(handle)}})
	return err == nil
}

func (t tmux) List() ([]string, string) {
	return []string{t.Program(), "list-sessions"}, "It may be on a server that needs -L or -S."
}

// exactly keeps tmux from taking a session whose name only starts with the handle.
func exactly(handle string) string { return "=" + handle }
