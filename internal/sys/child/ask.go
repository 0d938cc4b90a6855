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

// patience is how long Ask waits. OMP takes about 1.5 s to answer, and up to 6 s on a busy machine.
const patience = 20 * time.Second

// Ask runs a command away from the terminal and returns its output. Its error holds no secret.
func Ask(ctx context.Context, c Command) ([]byte, error) {
	cmd, secrets, err := c.prepare()
	if err != nil {
		return nil, err
	}
	var stdout, stderr CappedBuffer
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	cmd.WaitDelay = 100 * time.Millisecond
	// The command leads a session of its own, so that it can be ended together with its children.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return nil, errors.New(files.Cause(err))
	}
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("no answer in %v", patience))
	defer cancel()
	groupEnded := make(chan struct{})
	stopWatching := context.AfterFunc(ctx, func() {
		endGroup(cmd.Process.Pid)
		close(groupEnded)
	})

	err = cmd.Wait()
	if !stopWatching() {
		<-groupEnded
	}
	if cmd.ProcessState != nil && cmd.ProcessState.Success() {
		return stdout.kept.Bytes(), nil
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return nil, explainFailure(err, stderr.String(), secrets)
}

// explainFailure returns the reason that a command gave, with its secrets masked, or else the error of waiting for it.
func explainFailure(waitErr error, stderr string, secrets []string) error {
	for _, secret := range secrets {
		stderr = strings.ReplaceAll(stderr, secret, mask)
	}
	const maxReason = 200
	return errors.New(cmp.Or(printable.Clip(reason(stderr), maxReason), waitErr.Error()))
}

// endGroup gives a process group a moment to finish what it writes, which may be a refreshed login.
// A member may outlive the leader, so it is the group that is waited for.
func endGroup(leader int) {
	const grace = 500 * time.Millisecond
	_ = syscall.Kill(-leader, syscall.SIGTERM)
	for start := time.Now(); time.Since(start) < grace; time.Sleep(5 * time.Millisecond) {
		if syscall.Kill(-leader, 0) != nil {
			return
		}
	}
	_ = syscall.Kill(-leader, syscall.SIGKILL)
}

// thrownError matches the one line that says what went wrong. Bun prints source code and a stack trace around it.
var thrownError = regexp.MustCompile(`(?m)^\w*[Ee]rror: .*`)

func reason(stderr string) string {
	stderr = strings.TrimSpace(stderr)
	lastLine := stderr[strings.LastIndexByte(stderr, '\n')+1:]
	return cmp.Or(thrownError.FindString(stderr), lastLine)
}

// CappedBuffer keeps more than any true answer has, and drops the rest.
type CappedBuffer struct{ kept bytes.Buffer }

func (b *CappedBuffer) Write(data []byte) (int, error) {
	const limit = 16 << 20
	b.kept.Write(data[:min(len(data), limit-b.kept.Len())])
	return len(data), nil
}

func (b *CappedBuffer) String() string { return b.kept.String() }
