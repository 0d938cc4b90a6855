package cli

import (
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
)

// room is how much memory the program may take before it collects garbage, for as long as it needs much less.
var room atomic.Int64

// PaceCollection has the first collection of garbage wait until the heap is as large as an ordinary listing needs.
// Nearly all that a listing allocates stays in use, so to collect sooner frees little and costs a fifth of its time.
var PaceCollection = sync.OnceFunc(func() {
	const firstRoom = 44 << 20
	pace(0, firstRoom)
	afterEachCollection(func() { pace(liveHeap(), room.Load()) })
})

// ExpectGarbage is for a program that keeps little and drops much, and would spend a third of its time collecting.
func ExpectGarbage() { room.Store(44 << 20) }

// pace says when the next collection is due. A large heap is worth more collections to keep it small.
func pace(live, room int64) {
	if live < room/2 {
		debug.SetMemoryLimit(room)
		debug.SetGCPercent(-1)
		return
	}
	const large, usualPercent, percentIfLarge = 64 << 20, 50, 10
	percent := usualPercent
	if live > large {
		percent = percentIfLarge
	}
	debug.SetGCPercent(percent)
	debug.SetMemoryLimit(math.MaxInt64)
}

func liveHeap() int64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

func afterEachCollection(do func()) {
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		do()
		afterEachCollection(do)
	}, struct{}{})
}
