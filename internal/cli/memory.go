package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
)

// usualFirstHeap is how large Go lets the heap get before a collection, at 100 percent and however little is in use.
const usualFirstHeap = 4 << 20

// roomyHeap is the size up to which the heap may always grow between two collections.
var roomyHeap atomic.Int64

// PaceCollection has the first collection of garbage wait until the heap is as large as an ordinary listing needs.
// Nearly all that a listing allocates stays in use, so to collect sooner frees little and costs a fifth of its time.
var PaceCollection = sync.OnceFunc(func() {
	const firstHeap = 32 << 20
	debug.SetGCPercent(100 * firstHeap / usualFirstHeap)
	afterEachCollection(func() { debug.SetGCPercent(growthPercent(liveHeap(), roomyHeap.Load())) })
})

// ExpectGarbage is for a program that keeps little and drops much, and would spend a third of its time collecting.
func ExpectGarbage() { roomyHeap.Store(36 << 20) }

// growthPercent returns by how much a heap may grow before the next collection. A large one gets the least.
func growthPercent(live, roomy int64) int {
	const (
		least, most = 15, 50
		usualGrowth = 12 << 20
	)
	live = max(live, 1)
	usual := min(max(100*usualGrowth/live, least), most)
	toFillRoom := min(100*(roomy-live)/live, 100*roomy/usualFirstHeap)
	return int(max(usual, toFillRoom))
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
