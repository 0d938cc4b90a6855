package picker

import (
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
// that the keys pass through a guard.
func relay(child *exec.Cmd, on *screen.Screen) (exit.Status, error) {
	terminal := on.File
	master, slave, err := pty.Open()
	if err != nil {
		return exit.Failure, err
	}
	defer master.Close()
	defer slave.Close()
	// Keys can arrive before the child is ready for them, and must not be echoed.
	if _, err := term.MakeRaw(int(slave.Fd())); err != nil {
		return exit.Failure, err
	}
	// A read that outlived the picker would steal the agent's first key.
	keys, err := cancelreader.NewReader(terminal)
	if err != nil {
		return exit.Failure, err
	}
	defer keys.Close()
	resizes := make(chan os.Signal, 1)
	signal.Notify(resizes, syscall.SIGWINCH)
	if err := pty.InheritSize(terminal, master); err != nil {
		return exit.Failure, err
	}

	var enter guard
	var relays sync.WaitGroup
	relays.Go(func() {
		_, _ = master.Write(enter.filter(on.TypedAhead(), time.Time{})) // the next write would fail too
		forward(master, keys.Read, func(burst []byte) []byte {
			arrived := time.Now()
			return enter.filter(on.WithoutHeldEnter(burst), arrived)
		})
	})
	relays.Go(func() {
		forward(terminal, master.Read, func(output []byte) []byte {
			enter.shown(time.Now())
			return output
		})
	})
	relays.Go(func() {
		for range resizes {
			_ = pty.InheritSize(terminal, master) // the old size will do
		}
	})

	const firstExtraFile = 3
	child.ExtraFiles = []*os.File{slave}
	child.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: firstExtraFile}
	child.Cancel = func() error { return child.Process.Signal(syscall.SIGTERM) } // for which fzf tidies up
	status, err := process.Status(child, child.Run())

	keys.Cancel()
	slave.Close() // which ends the child's output once it has all been read
	signal.Stop(resizes)
	close(resizes)
	relays.Wait()
	return status, err
}

// forward copies what each read gives, through a filter, until either side ends.
func forward(to *os.File, read func([]byte) (int, error), filter func([]byte) []byte) {
	buffer := make([]byte, 32<<10)
	for {
		n, err := read(buffer)
		if err != nil {
			return
		}
		if _, err := to.Write(filter(buffer[:n])); err != nil {
			return
		}
	}
}
