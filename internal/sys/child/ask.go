package child

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"syscall"
	"time"

	"ompkit/internal/sys/files"
	"ompkit/internal/sys/printable"
)

// OMP takes about 1.5 s to answer, and up to 6 s on a busy machine.
const patience = 20 * time.Second

// Ask runs a command away from the terminal and returns its output. Its error holds no secret.
func Ask(ctx context.Context, c Command) ([]byte, error) {
	cmd, secrets, err := c.prepare()
	if err != nil {
		return nil, err
	}
	var stdout, stderr cappedBuffer
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &stdout, &stderr, 100*time.Millisecond
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // so that it can be ended with its children
	if err := cmd.Start(); err != nil {
		return nil, errors.New(files.Cause(err))
	}
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("no answer in %v", patience))
	defer cancel()
	ended := make(chan struct{})
	defer close(ended)
	defer context.AfterFunc(ctx, func() { endGroup(cmd.Process.Pid, ended) })()

	switch err := cmd.Wait(); {
	case cmd.ProcessState != nil && cmd.ProcessState.Success():
		return stdout.kept.Bytes(), nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	default:
		said := stderr.kept.String()
		for _, secret := range secrets {
			said = strings.ReplaceAll(said, secret, mask)
		}
		const maxReason = 200
		return nil, errors.New(cmp.Or(printable.Clip(reason(said), maxReason), err.Error()))
	}
}

// endGroup gives a process group a moment to finish what it writes, which may be a refreshed login.
func endGroup(leader int, ended <-chan struct{}) {
	const grace = 500 * time.Millisecond
	_ = syscall.Kill(-leader, syscall.SIGTERM)
	select {
	case <-ended:
	case <-time.After(grace):
		_ = syscall.Kill(-leader, syscall.SIGKILL)
	}
}

// Bun prints source code and a stack trace around the one line that says what went wrong.
var thrown = regexp.MustCompile(`(?m)^\w*[Ee]rror: .*`)

func reason(stderr string) string {
	stderr = strings.TrimSpace(stderr)
	return cmp.Or(thrown.FindString(stderr), stderr[strings.LastIndexByte(stderr, '\n')+1:])
}

// cappedBuffer keeps more than any true answer has, and drops the rest.
type cappedBuffer struct{ kept bytes.Buffer }

func (b *cappedBuffer) Write(data []byte) (int, error) {
	const limit = 16 << 20
	b.kept.Write(data[:min(len(data), limit-b.kept.Len())])
	return len(data), nil
}
