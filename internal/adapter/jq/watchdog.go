package jq

import (
	"context"
	"errors"
	"runtime/metrics"
	"sync"
	"sync/atomic"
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

// watchdog is the context of one run, and ends a program that stays on one record.
// It counts ticks where a deadline would also count a suspended laptop, or a Ctrl-Z.
type watchdog struct {
	context.Context
	fault atomic.Pointer[error]

	mu       sync.Mutex
	timer    *time.Timer // nil once stopped
	size     int         // of the record
	ticks    int
	baseline uint64 // the heap at the start
}

func startWatchdog(ctx context.Context) *watchdog {
	w := &watchdog{Context: ctx, baseline: heapSize()}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timer = time.AfterFunc(tick, w.check)
	return w
}

var closed = func() chan struct{} { c := make(chan struct{}); close(c); return c }()

// Done can only be polled, as gojq does before each instruction. With a real
// channel, that took a sixth of the program's time.
func (w *watchdog) Done() <-chan struct{} {
	if w.fault.Load() == nil {
		return nil
	}
	return closed
}

func (w *watchdog) Err() error {
	if fault := w.fault.Load(); fault != nil {
		return *fault
	}
	return nil
}

func (w *watchdog) begin(size int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.size, w.ticks = size, 0
}

func (w *watchdog) check() {
	heap := heapSize()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.ticks++
	switch {
	case w.timer == nil:
	case w.Context.Err() != nil:
		w.fault.Store(new(w.Context.Err()))
	case time.Duration(w.ticks)*tick > timeLimit+time.Duration(w.size)*timePerByte:
		w.fault.Store(new(errors.New("the program ran past its deadline; it may loop")))
	case heap > w.baseline+memoryLimit+uint64(w.size)*memoryPerByte:
		w.fault.Store(new(errors.New("the program ran past its memory limit; it may loop")))
	default:
		w.timer.Reset(tick)
	}
}

func (w *watchdog) stop() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timer.Stop()
	w.timer = nil
}

func heapSize() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
