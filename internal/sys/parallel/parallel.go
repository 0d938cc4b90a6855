// Package parallel spreads small jobs over the cores.
package parallel

import (
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
)

// maxWorkers bounds memory on a large machine, where the page cache is the bottleneck well before it.
const maxWorkers = 8

// Each calls do for each index below count, on several goroutines, and returns when all the calls have.
func Each(count int, do func(index int)) {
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

// InOrder yields each index below count with its result, while later ones are worked out on several goroutines.
// None of those is left running once it returns. Results come batchSize at a time, which saves waking the caller.
func InOrder[T any](count, batchSize int, work func(index int) T) iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		results := make([]T, count)
		isDone := make([]chan struct{}, (count+batchSize-1)/batchSize)
		for i := range isDone {
			isDone[i] = make(chan struct{})
		}
		var isStopped atomic.Bool
		var workers sync.WaitGroup
		defer workers.Wait()
		defer isStopped.Store(true)
		workers.Go(func() {
			Each(len(isDone), func(batch int) {
				defer close(isDone[batch])
				for i := batch * batchSize; i < min((batch+1)*batchSize, count) && !isStopped.Load(); i++ {
					results[i] = work(i)
				}
			})
		})
		for i := range count {
			<-isDone[i/batchSize]
			if !yield(i, results[i]) {
				return
			}
		}
	}
}
