package screen

import (
	"context"
	"sync"
)

// Wake tells a model that a job has something for it.
type Wake struct{}

// Jobs runs a model's work in the background. The results wait here rather than
// in Bubble Tea's queue, which is gone while another program has the screen.
type Jobs struct {
	// Context ends when the results are no longer wanted.
	Context context.Context
	// Wake has the model call Apply.
	Wake func()

	running sync.WaitGroup
	mu      sync.Mutex
	due     []func()
}

// Start runs work, which returns what is then to be done to the model.
func (j *Jobs) Start(work func() (apply func())) { j.Go(func() { j.Post(work()) }) }

// Go runs work that posts its own results.
func (j *Jobs) Go(work func()) { j.running.Go(work) }

// Post has a change made to the model. Changes that come faster than they are made share one waking.
func (j *Jobs) Post(apply func()) {
	j.mu.Lock()
	j.due = append(j.due, apply)
	isFirst := len(j.due) == 1
	j.mu.Unlock()
	if isFirst {
		j.Wake()
	}
}

// Apply makes the changes that have been posted. Only the goroutine that owns the model may call it.
func (j *Jobs) Apply() {
	j.mu.Lock()
	due := j.due
	j.due = nil
	j.mu.Unlock()
	for _, apply := range due {
		apply()
	}
}

// Wait returns once all the work has ended.
func (j *Jobs) Wait() { j.running.Wait() }
