package child

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

func TestACancelledQuestionLeavesNoProcessBehind(t *testing.T) {
	fifo := filepath.Join(t.TempDir(), "held")
	if err := syscall.Mkfifo(fifo, 0o600); err != nil {
		t.Fatal(err)
	}
	// The shell ends on SIGTERM. Its child ignores that, and holds the FIFO open for as long as it lives.
	const script = `(trap '' TERM; exec sleep 60 >"$0") & wait`
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() { _, _ = Ask(ctx, Command{Argv: []string{"/bin/sh", "-c", script, fifo}}) }()
	held, err := os.Open(fifo)
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()

	cancel()
	closed := make(chan struct{})
	go func() {
		_, _ = io.Copy(io.Discard, held)
		close(closed)
	}()
	select {
	case <-closed:
	case <-time.After(20 * time.Second):
		t.Error("the child is still running")
	}
}
