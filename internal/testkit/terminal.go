package testkit

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// Terminal runs a program in a pseudo-terminal and shows what a user would see.
type Terminal struct {
	cmd     *exec.Cmd
	pty     *os.File
	drained chan struct{} // drained is closed once the program has ended and its output is read.

	mu       sync.Mutex // mu guards the fields below, since the emulator has no lock of its own.
	emulator *vt.Emulator
	raw      strings.Builder
	activeAt time.Time
}

// StartTerminal starts cmd in a terminal into which typedAhead has already been typed.
func StartTerminal(cmd *exec.Cmd, columns, rows int, typedAhead string) (*Terminal, error) {
	// A test run in the background ignores Ctrl-C, and so would cmd. A signal that is caught, unlike one
	// that is ignored, has its default action again in a child.
	if signal.Ignored(os.Interrupt) {
		signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	}
	master, slave, err := pty.Open()
	if err != nil {
		return nil, err
	}
	defer slave.Close()
	t := &Terminal{cmd: cmd, pty: master, drained: make(chan struct{}), emulator: vt.NewEmulator(columns, rows)}
	if err := t.Resize(columns, rows); err != nil {
		return nil, err
	}
	if err := t.Send(typedAhead); err != nil {
		return nil, err
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = slave, slave, slave
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}

	// The emulator blocks until its answers to the program's queries are taken.
	go func() { _, _ = io.Copy(master, t.emulator) }()
	go func() {
		defer close(t.drained)
		_, _ = io.Copy(writerFunc(t.display), master) // The copy ends with EIO when the program does.
		_ = cmd.Wait()
	}()
	return t, nil
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

func (t *Terminal) display(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.raw.Write(data)
	t.activeAt = time.Now()
	return t.emulator.Write(data)
}

// Send types keys, all in one burst.
func (t *Terminal) Send(keys string) error {
	t.mu.Lock()
	t.activeAt = time.Now()
	t.mu.Unlock()
	_, err := t.pty.WriteString(keys)
	return err
}

// Hold types a key as a keyboard does while it is held down for a second.
func (t *Terminal) Hold(key string) error {
	const (
		delay   = 500 * time.Millisecond
		gap     = 10 * time.Millisecond
		repeats = 50
	)
	keyboard := time.NewTicker(delay)
	defer keyboard.Stop()
	for range repeats {
		if err := t.Send(key); err != nil {
			return err
		}
		<-keyboard.C
		keyboard.Reset(gap)
	}
	return nil
}

// Signal sends a signal to the program alone.
func (t *Terminal) Signal(sig os.Signal) error { return t.cmd.Process.Signal(sig) }

// Resize changes the size of the window.
func (t *Terminal) Resize(columns, rows int) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.emulator.Resize(columns, rows)
	return pty.Setsize(t.pty, &pty.Winsize{Cols: uint16(columns), Rows: uint16(rows)})
}

// Screen returns the visible text.
func (t *Terminal) Screen() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.emulator.String() + "\n"
}

// Cell returns what is at one place on the screen, with its style.
func (t *Terminal) Cell(x, y int) uv.Cell {
	t.mu.Lock()
	defer t.mu.Unlock()
	return *t.emulator.CellAt(x, y)
}

// Quiet returns how long ago the program last wrote, or was typed to.
func (t *Terminal) Quiet() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	return time.Since(t.activeAt)
}

// Raw returns every byte that the program has written.
func (t *Terminal) Raw() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.raw.String()
}

// Status returns the program's exit status, if it has ended.
func (t *Terminal) Status() (status int, ended bool) {
	select {
	case <-t.drained:
		return t.cmd.ProcessState.ExitCode(), true
	default:
		return 0, false
	}
}

// Ended reports whether the program has ended.
func (t *Terminal) Ended() bool {
	_, ended := t.Status()
	return ended
}

// Restored returns an error if the terminal is not fit for a shell again.
func (t *Terminal) Restored() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	modes, err := unix.IoctlGetTermios(int(t.pty.Fd()), getTermios)
	if err != nil {
		return err
	}
	echoes := modes.Lflag&unix.ECHO != 0
	if !echoes || t.emulator.IsAltScreen() || t.emulator.CursorHidden() {
		return fmt.Errorf("echo %t, alternate screen %t, cursor hidden %t",
			echoes, t.emulator.IsAltScreen(), t.emulator.CursorHidden())
	}
	raw := t.raw.String()
	for name, mode := range map[string]string{"mouse": "?1002", "bracketed paste": "?2004"} {
		if strings.LastIndex(raw, mode+"h") > strings.LastIndex(raw, mode+"l") {
			return fmt.Errorf("%s is still on", name)
		}
	}
	return nil
}

// Close ends the program and whatever it started in its process group.
func (t *Terminal) Close() {
	if !t.Ended() {
		_ = syscall.Kill(-t.cmd.Process.Pid, syscall.SIGKILL)
	}
	t.pty.Close()
	// The goroutine that takes the emulator's answers would otherwise keep all that was shown in memory.
	if answers, isPipe := t.emulator.InputPipe().(io.Closer); isPipe {
		answers.Close()
	}
}

// Await polls until done, and reports whether that happened in time.
func Await(limit time.Duration, done func() bool) bool {
	poll := time.NewTicker(5 * time.Millisecond)
	defer poll.Stop()
	deadline := time.Now().Add(limit)
	for !done() {
		if time.Now().After(deadline) {
			return false
		}
		<-poll.C
	}
	return true
}
