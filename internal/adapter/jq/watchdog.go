package jq

import (
	"context"
	"errors"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"
)

// These limits say what one record may cost. Each of its bytes allows it a little more.
const (
	timeLimit     = 2 * time.Second
	timePerByte   = time.Second / (2 << 20)
	memoryLimit   = 512 << 20
	memoryPerByte = 64
)

const tick = 10 * time.Millisecond

// watchdog is the context of one run, and ends a program that spends too much time or memory on one record.
// It counts ticks, because a deadline would also count the time spent in a suspended laptop or after a Ctrl-Z.
type watchdog struct {
	context.Context
	// fault is why the program has to end, or nil while it may go on.
	fault atomic.Pointer[error]

	mu sync.Mutex
	// timer is nil once the watchdog has been stopped.
	timer *time.Timer
	// recordSize is the length of the current record, and ticks is how long the program has been on it.
	recordSize int
	ticks      int
	// baseline is the size that the heap had at the start of the run.
	baseline uint64
}

func startWatchdog(ctx context.Context) *watchdog {
	w := &watchdog{Context: ctx, baseline: heapSize()}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.timer = time.AfterFunc(tick, w.check)
	return w
}

var closedChannel = func() chan struct{} {
	c := make(chan struct{})
	close(c)
	return c
}()

// Done returns a channel that can be polled but not waited on. That suits gojq, which polls before
// each instruction. With a real channel, the polling took a sixth of the program's time.
func (w *watchdog) Done() <-chan struct{} {
	if w.fault.Load() == nil {
		return nil
	}
	return closedChannel
}

func (w *watchdog) Err() error {
	if fault := w.fault.Load(); fault != nil {
		return *fault
	}
	return nil
}

// beginRecord restarts the clock for a record of the given length.
func (w *watchdog) beginRecord(size int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.recordSize = size
	w.ticks = 0
}

// check runs on each tick. It either records a fault or sets the timer for the next tick.
func (w *watchdog) check() {
	heap := heapSize()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.ticks++
	switch {
	case w.timer == nil:
		// The run ended while this tick was waiting for the lock.
	case w.Context.Err() != nil:
		w.fault.Store(new(w.Context.Err()))
	case time.Duration(w.ticks)*tick > timeLimit+time.Duration(w.recordSize)*timePerByte:
		w.fault.Store(new(errors.New("the program ran past its deadline; it may loop")))
	case heap > w.baseline+memoryLimit+uint64(w.recordSize)*memoryPerByte:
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
