package serve

import (
	"cmp"
	"os"
	"path/filepath"

	"ompkit/internal/launch"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/printable"
)

// InLogin returns the command that runs one of the programs beside this one in the user's login shell.
//
// ssh gives a command few variables. A login has those that say where the config and the agents' homes are, and so
// what is trusted, and it has the PATH that an agent needs.
func InLogin(env environ.Env, dir, program string, args ...string) (child.Command, error) {
	self, err := os.Executable()
	if err != nil {
		return child.Command{}, err
	}
	if dir, err = launch.ExistingDir(env, cmp.Or(dir, ".")); err != nil {
		return child.Command{}, err
	}
	argv := append([]string{filepath.Join(filepath.Dir(self), program)}, args...)
	line := "cd " + printable.ForShell(dir) + " && exec " + printable.ForShell(argv...)
	return child.Command{Argv: []string{cmp.Or(env.Get("SHELL"), "/bin/sh"), "-l", "-c", line}}, nil
}
