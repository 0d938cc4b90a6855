package host

import (
	"context"
	"regexp"

	"ompkit/internal/sys/printable"
)

type cmux struct{}

func (cmux) Name() string    { return "cmux" }
func (cmux) Program() string { return "cmux" }

var cmuxWorkspace = regexp.MustCompile(`workspace:\d+|[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`)

func (c cmux) Open(ctx context.Context, w Window) (string, error) {
	command := printable.Shell(w.Argv...)
	output, err := open(ctx, c, w, "new-workspace", "--name", w.title(), "--cwd", w.Dir, "--command", command)
	return cmuxWorkspace.FindString(string(output)), err
}

func (c cmux) Return(handle string) []string {
	return []string{c.Program(), "select-workspace", "--workspace", handle}
}

func (c cmux) NamesWindowWith(variable string) bool { return hasPrefixOf(c, variable) }
