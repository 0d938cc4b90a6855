package classify

import (
	"context"
	"errors"
	"runtime/metrics"
	"sync"
	"time"
)

// What one record may cost, with more for each of its bytes.
const (
	timeLimit     = 2 * time.Second
	timePerByte   = time.Second / (2 << 20)
	memoryLimit   = 512 << 20
	memoryPerByte = 64
)

const tick = 10 * time.Millisecond

// watchdog cancels a program that stays on one record. It counts ticks where
// a deadline would also count a suspended laptop, or a Ctrl-Z.
type watchdog struct {
	cancel context.CancelCauseFunc

	mu       sync.Mutex
	timer    *time.Timer // nil once stopped
	size     int         // of the record
	ticks    int
	baseline uint64 // the heap at the record's first tick
}

func startWatchdog(cancel context.CancelCauseFunc) *watchdog {
	w := &watchdog{cancel: cancel}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timer = time.AfterFunc(tick, w.check)
	return w
}

func (w *watchdog) begin(size int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.size, w.ticks = size, 0
}

func (w *watchdog) check() {
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(heap)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.ticks++; w.ticks == 1 {
		w.baseline = heap[0].Value.Uint64()
	}
	switch {
	case w.timer == nil:
	case time.Duration(w.ticks)*tick > timeLimit+time.Duration(w.size)*timePerByte:
		w.cancel(errors.New("the program ran past its deadline; it may loop"))
	case heap[0].Value.Uint64() > w.baseline+memoryLimit+uint64(w.size)*memoryPerByte:
		w.cancel(errors.New("the program ran past its memory limit; it may loop"))
	default:
		w.timer.Reset(tick)
	}
}

func (w *watchdog) stop() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timer.Stop()
	w.timer = nil
	w.cancel(nil)
}
