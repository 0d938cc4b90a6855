package child

import (
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"

	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/process"
)

// Piped is a command that runs away from the terminal, and that this process talks with.
type Piped struct {
	In  io.WriteCloser
	Out io.ReadCloser

	cmd    *exec.Cmd
	stderr CappedBuffer
	ended  chan struct{}
}

// StartPiped starts a command in a session of its own, where it has no terminal to ask anything on.
func StartPiped(c Command) (*Piped, error) {
	cmd, _, err := c.prepare()
	if err != nil {
		return nil, err
	}
	p := &Piped{cmd: cmd, ended: make(chan struct{})}
	// With a pipe of exec's own, waiting for the command would cut off the last of its output.
	out, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	p.Out = out
	cmd.Stdout = theirs
	cmd.Stderr = &p.stderr
	cmd.WaitDelay = 100 * time.Millisecond
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if p.In, err = cmd.StdinPipe(); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		out.Close()
		return nil, err
	}
	go func() {
		defer close(p.ended)
		_ = cmd.Wait() // End gives the status.
	}()
	return p, nil
}

// End gives the command some time to end by itself, and then ends it with its children.
// It returns the command's status and what that has written to stderr.
func (p *Piped) End(patience time.Duration) (exit.Status, string) {
	p.In.Close()
	defer p.Out.Close()
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		select {
		case <-p.ended:
		case <-time.After(patience):
			_ = syscall.Kill(-p.cmd.Process.Pid, signal)
			patience = time.Second
		}
	}
	<-p.ended
	status, _ := process.Status(p.cmd, nil)
	return status, p.stderr.String()
}
