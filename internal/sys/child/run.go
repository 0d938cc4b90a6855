package child

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
	"unicode"

	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/process"
)

// Streams are a command's standard input, output and error.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
	// Started is called once the command runs, unless it is nil.
	Started func(pid int)
}

// Run runs the command, and returns its exit status.
func Run(c Command, streams Streams) (exit.Status, error) {
	cmd, _, err := c.prepare()
	if err != nil {
		return exit.Failure, err
	}
	cmd.Stdin = streams.In
	cmd.Stdout = streams.Out
	cmd.Stderr = streams.Err
	cmd.WaitDelay = time.Second // A daemon that the command leaves behind may hold on to a pipe.
	for _, file := range []*Overlay{c.Overlay, c.Attachment} {
		if file == nil {
			continue
		}
		lock, err := file.create()
		if err != nil {
			return exit.Failure, err
		}
		defer lock.Close()
		defer os.Remove(file.Path)
		cmd.ExtraFiles = append(cmd.ExtraFiles, lock)
	}
	status, err := process.Supervise(cmd, streams.Started)
	if err != nil {
		return status, exit.Errorf(exit.Failure, "cannot start %s in %s: %s", cmd.Path, c.Dir, files.Cause(err))
	}
	return status, nil
}

// Check returns the error that would keep the command from starting, as far as can be told.
func Check(c Command) error {
	_, _, err := c.prepare()
	return err
}

// prepare finds the program and reads the secrets, which it also returns.
func (c Command) prepare() (cmd *exec.Cmd, secrets []string, err error) {
	cmd = &exec.Cmd{Args: c.Argv, Dir: c.Dir, Env: c.Environ(os.Environ())}
	if cmd.Path, err = Find(c.Argv[0]); err != nil {
		return nil, nil, err
	}
	for name, path := range c.Secrets {
		secret, err := readSecret(path)
		if err != nil {
			return nil, nil, err
		}
		cmd.Env = append(cmd.Env, name+"="+secret) // The last entry with a name wins over any earlier one.
		secrets = append(secrets, secret)
	}
	return cmd, secrets, nil
}

func readSecret(path string) (string, error) {
	const maxSize = 16 << 10
	text, err := files.ReadText(path, maxSize)
	if err != nil {
		return "", exit.Errorf(exit.Failure, "the token file %s cannot be read: %s", path, files.Cause(err))
	}
	text = strings.TrimSpace(text)
	if text == "" || strings.ContainsFunc(text, unicode.IsControl) {
		return "", exit.Errorf(exit.Failure, "the token file %s must hold one line, the token", path)
	}
	return text, nil
}
