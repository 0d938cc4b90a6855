package cli

import (
	"errors"
	"io/fs"
	"os"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/process"
)

// ExitWhenStdoutCloses does for a program that waits what SIGPIPE does for one that writes.
func (p *Program) ExitWhenStdoutCloses() {
	p.watchStdout.Do(func() {
		go func() {
			if awaitClosedStdout() {
				p.exit(exit.ClosedPipe, func() {})
			}
		}()
	})
}

// HangUpWhenStdoutCloses does for a child with no terminal what the loss of one would do.
func HangUpWhenStdoutCloses(pid int) {
	go func() {
		if awaitClosedStdout() {
			_ = syscall.Kill(pid, syscall.SIGHUP) // The child may have just ended.
		}
	}()
}

// ExitOnSignals ends the program on the usual signals, after a last step.
func (p *Program) ExitOnSignals(last func()) {
	signals := process.EndingSignals()
	go func() { p.exit(exit.Signalled((<-signals).(syscall.Signal)), last) }()
}

// Uninterrupted runs a step that ExitWhenStdoutCloses and ExitOnSignals wait for.
func (p *Program) Uninterrupted(step func() error) error {
	p.whole.Lock()
	defer p.whole.Unlock()
	return step()
}

func (p *Program) exit(status exit.Status, last func()) {
	end := sync.OnceFunc(func() {
		last()
		os.Exit(int(status))
	})
	const patience = time.Second // The step may be writing to a reader that has stalled.
	time.AfterFunc(patience, end)
	p.whole.Lock()
	end()
}

// awaitClosedStdout returns true once nothing reads stdout, or false if that cannot be told.
func awaitClosedStdout() bool {
	if info, err := os.Stdout.Stat(); err != nil || info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) == 0 {
		return false
	}
	// macOS reports a hang-up only to those who ask for it.
	stdout := []unix.PollFd{{Fd: int32(unix.Stdout), Events: unix.POLLHUP}}
	for {
		if _, err := unix.Poll(stdout, -1); !errors.Is(err, unix.EINTR) {
			return stdout[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0
		}
	}
}
