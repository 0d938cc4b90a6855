package launcher

import (
	"context"
	"sync"
)

// wake tells the model that a job has finished.
type wake struct{}

// jobs runs work in the background. Its results wait here rather than in Bubble
// Tea's queue, which is gone while the history is open.
type jobs struct {
	ctx     context.Context
	wake    func()
	running sync.WaitGroup

	mu   sync.Mutex
	done []func()
}

// start runs work, which returns what is then to be done to the model.
func (j *jobs) start(work func() (apply func())) {
	j.running.Go(func() {
		apply := work()
		j.mu.Lock()
		j.done = append(j.done, apply)
		j.mu.Unlock()
		j.wake()
	})
}

// apply makes the finished jobs' changes. Only the goroutine that owns the model may call it.
func (j *jobs) apply() {
	j.mu.Lock()
	done := j.done
	j.done = nil
	j.mu.Unlock()
	for _, apply := range done {
		apply()
	}
}

func (j *jobs) wait() { j.running.Wait() }
