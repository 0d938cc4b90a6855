package launch

import (
	"errors"
	"os"
	"os/exec"
	"strings"

	"ompkit/internal/exit"
	"ompkit/internal/files"
	"ompkit/internal/process"
)

// Find returns the path of the command's program, or an error that names it.
func (c Command) Find() (string, error) {
	path, err := exec.LookPath(c.Argv[0])
	if err == nil {
		return path, nil
	}
	cause := "is not on PATH"
	if strings.Contains(c.Argv[0], "/") {
		cause = "cannot be run: " + files.Cause(errors.Unwrap(err))
	}
	return "", exit.Errorf(exit.Failure, "%s %s", c.Argv[0], cause).
		Hint("install it, or name its program under [commands] in config.toml")
}

// Run runs the command on stdin and this process's output, and returns its exit status.
func Run(c Command, stdin *os.File) (exit.Status, error) {
	path, err := c.Find()
	if err != nil {
		return exit.Failure, err
	}
	status, err := process.Supervise(&exec.Cmd{
		Path: path, Args: c.Argv, Dir: c.Dir, Env: c.Environ(os.Environ()),
		Stdin: stdin, Stdout: os.Stdout, Stderr: os.Stderr,
	})
	if err != nil {
		return status, exit.Errorf(exit.Failure, "cannot start %s in %s: %s", path, c.Dir, files.Cause(err))
	}
	return status, nil
}
