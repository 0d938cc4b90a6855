// Package parallel spreads small jobs over the cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls do for each index below count, on several goroutines, and returns when all the calls have.
func Each(count int, do func(index int)) {
	// The limit bounds memory on a large machine, where the page cache is the bottleneck well before it.
	const maxWorkers = 8
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxWorkers, count) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	workers.Wait()
}
