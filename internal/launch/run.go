package launch

import (
	"os"
	"os/exec"

	"ompkit/internal/exit"
	"ompkit/internal/files"
	"ompkit/internal/process"
)

// Run runs the command on stdin and this process's output, and returns its exit status.
func Run(c Command, stdin *os.File) (exit.Status, error) {
	path, err := Find(c.Argv[0])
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
