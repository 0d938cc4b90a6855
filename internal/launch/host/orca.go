package host

import (
	"cmp"
	"context"
	"os"
	"runtime"

	"github.com/tidwall/gjson"

	"ompkit/internal/sys/printable"
)

type orca struct{}

func (orca) Name() string { return "orca" }

func (orca) Program() string {
	if named := os.Getenv("ORCA_CLI_COMMAND"); named != "" {
		return named
	}
	if runtime.GOOS == "linux" { // There, orca is the screen reader, and would start to speak.
		return "orca-ide"
	}
	return "orca"
}

func (o orca) Open(ctx context.Context, w Window) (string, error) {
	output, err := open(ctx, o, w, "terminal", "create", "--worktree", "path:"+cmp.Or(w.Worktree, w.Dir),
		"--title", w.title(), "--command", printable.Shell(w.Argv...), "--json")
	return gjson.GetBytes(output, "result.terminal.handle").Str, err
}

func (o orca) Return(handle string) []string {
	return []string{o.Program(), "terminal", "switch", "--terminal", handle}
}

func (o orca) NamesWindowWith(variable string) bool { return hasPrefixOf(o, variable) }
