package picker

import (
	"io"
	"os"
	"os/exec"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/creack/pty"
	"github.com/muesli/cancelreader"
	"golang.org/x/term"

	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/process"
	"ompkit/internal/ui/screen"
)

// relay runs a child on a terminal of its own, which mirrors the user's except
// that the keys pass through the screen's guard.
func relay(child *exec.Cmd, on *screen.Screen) (exit.Status, error) {
	terminal := on.File
	master, slave, err := pty.Open()
	if err != nil {
		return exit.Failure, err
	}
	defer master.Close()
	defer slave.Close()
	// Keys can arrive before the child is ready for them, and must not be echoed.
	_, err = term.MakeRaw(int(slave.Fd()))
	if err != nil {
		return exit.Failure, err
	}
	typedAhead, guarded := on.ListKeys()
	// A read that outlived the picker would steal the agent's first key.
	keys, err := cancelreader.NewReader(guarded)
	if err != nil {
		return exit.Failure, err
	}
	defer keys.Close()
	resizes := make(chan os.Signal, 1)
	signal.Notify(resizes, syscall.SIGWINCH)
	defer signal.Stop(resizes)
	err = pty.InheritSize(terminal, master)
	if err != nil {
		return exit.Failure, err
	}

	var relays sync.WaitGroup
	relays.Go(func() {
		_, _ = master.Write(typedAhead) // If this write fails then so does the next, which ends the copying.
		forward(master, keys, func() {})
	})
	relays.Go(func() {
		// The child's first output is the list.
		forward(terminal, master, sync.OnceFunc(func() { on.Guard().Shown(time.Now()) }))
	})
	relays.Go(func() {
		for range resizes {
			_ = pty.InheritSize(terminal, master) // If this fails, the old size will do.
		}
	})

	const firstExtraFile = 3
	child.ExtraFiles = []*os.File{slave}
	child.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: firstExtraFile}
	// On a SIGTERM fzf tidies up, which it could not do if it were killed.
	child.Cancel = func() error { return child.Process.Signal(syscall.SIGTERM) }
	status, err := process.Status(child, child.Run())

	keys.Cancel()
	slave.Close() // Closing ends the child's output, once it has all been read.
	signal.Stop(resizes)
	close(resizes)
	relays.Wait()
	return status, err
}

// forward copies until either side ends. It calls beforeWrite for each piece that it has read.
func forward(to io.Writer, from io.Reader, beforeWrite func()) {
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		beforeWrite()
		_, err = to.Write(buffer[:n])
		if err != nil {
			return
		}
	}
}
