// Package process runs a child that takes over the terminal, and looks at other processes without touching them.
package process

import (
	"context"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"

	"ompkit/internal/sys/exit"
)

// EndingSignals catches the signals that ask a program to end, until signal.Stop.
func EndingSignals() chan os.Signal {
	signals := make(chan os.Signal, 4)
	for _, sig := range []os.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP} {
		// A signal that is ignored, as under nohup, stays so, because a child is to inherit that.
		if !signal.Ignored(sig) {
			signal.Notify(signals, sig)
		}
	}
	return signals
}

// UntilSignal returns a context that ends with one of the EndingSignals.
// The function that it also returns stops listening, and returns the signal that came, or 0.
func UntilSignal(parent context.Context) (context.Context, func() syscall.Signal) {
	ctx, cancel := context.WithCancel(parent)
	signals := EndingSignals()
	caught := make(chan syscall.Signal, 1)
	go func() {
		sig, _ := (<-signals).(syscall.Signal)
		cancel()
		caught <- sig
	}()
	return ctx, func() syscall.Signal {
		signal.Stop(signals)
		close(signals)
		return <-caught
	}
}

// Supervise runs a command to its end and returns its status as a shell would.
// Signals go to the child, which decides whether they end it. started, unless it is nil, gets the child's ID.
func Supervise(cmd *exec.Cmd, started func(pid int)) (exit.Status, error) {
	signals := EndingSignals()
	defer signal.Stop(signals)
	if err := cmd.Start(); err != nil {
		return exit.Failure, err
	}
	if started != nil {
		started(cmd.Process.Pid)
	}

	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case sig := <-signals:
			forward(sig, cmd.Process)
		case err := <-ended:
			return Status(cmd, err)
		}
	}
}

// forward passes a signal on to a child, unless the terminal has sent it there too: agents quit on a second Ctrl-C.
func forward(sig os.Signal, child *os.Process) {
	fromKeyboard := sig == syscall.SIGINT || sig == syscall.SIGQUIT
	if fromKeyboard && InForeground() {
		return
	}
	_ = child.Signal(sig)             // The child may have just ended.
	_ = child.Signal(syscall.SIGCONT) // A child that has stopped itself would otherwise never get the signal.
}

// Status returns the status of a command as a shell would, given the error of waiting for it.
func Status(cmd *exec.Cmd, err error) (exit.Status, error) {
	if cmd.ProcessState == nil {
		return exit.Failure, err
	}
	status := cmd.ProcessState.Sys().(syscall.WaitStatus)
	if status.Signaled() {
		return exit.Signalled(status.Signal()), nil
	}
	return exit.Status(cmd.ProcessState.ExitCode()), nil
}

// InForeground reports whether this process may read its terminal.
func InForeground() bool {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer terminal.Close()
	group, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	return err == nil && group == syscall.Getpgrp()
}
