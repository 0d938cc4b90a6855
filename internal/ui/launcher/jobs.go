package launcher

import (
	"context"
	"sync"

	"ompkit/internal/agent"
	"ompkit/internal/launch"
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

// answer is what OMP last said to a question.
type answer[T any] struct {
	value         []T
	err           error
	asked, asking bool
}

// answers are those for one login.
type answers struct {
	models answer[agent.Model]
	usage  answer[agent.Limit]
}

func (m *model) answersFor(r launch.Request) *answers {
	login := m.planner.Login(r)
	if m.answers[login] == nil {
		m.answers[login] = &answers{}
	}
	return m.answers[login]
}

// refresh asks a question again, unless it is being asked.
func refresh[T any](j *jobs, a *answer[T], r launch.Request, ask func(context.Context, launch.Request) ([]T, error)) {
	if a.asking {
		return
	}
	a.asked, a.asking = true, true
	j.start(func() func() {
		value, err := ask(j.ctx, r)
		return func() { a.value, a.err, a.asking = value, err, false }
	})
}

// askOnce asks what has not been asked yet about the request's login.
func (m *model) askOnce() {
	if m.planner.Tuner(m.request) == nil {
		return
	}
	if known := m.answersFor(m.request); !known.usage.asked {
		if !known.models.asked {
			refresh(m.jobs, &known.models, m.request, m.planner.Models)
		}
		refresh(m.jobs, &known.usage, m.request, m.planner.Usage)
	}
}
