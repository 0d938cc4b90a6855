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

// CodeCommand returns the command that runs the code beside this program, in a directory that may be "".
// It goes through the user's login shell, since an agent needs the PATH and the variables of a login.
func CodeCommand(env environ.Env, dir string, args []string) (child.Command, error) {
	self, err := os.Executable()
	if err != nil {
		return child.Command{}, err
	}
	if dir, err = launch.ExistingDir(env, cmp.Or(dir, ".")); err != nil {
		return child.Command{}, err
	}
	code := append([]string{filepath.Join(filepath.Dir(self), "code")}, args...)
	line := "cd " + printable.ForShell(dir) + " && exec " + printable.ForShell(code...)
	return child.Command{Argv: []string{cmp.Or(env.Get("SHELL"), "/bin/sh"), "-l", "-c", line}}, nil
}
