package launcher

import (
	"context"

	"ompkit/internal/agent"
	"ompkit/internal/launch"
	"ompkit/internal/ui/screen"
)

// answer is what OMP last said to a question.
type answer[T any] struct {
	value         []T
	err           error
	asked, asking bool
}

// answers holds what OMP has said about one login.
type answers struct {
	models answer[agent.Model]
	usage  answer[agent.Limit]
}

// answersFor returns the answers for a request's login, which are empty until something has been asked.
func (m *model) answersFor(r launch.Request) *answers {
	login := m.planner.Login(r)
	if m.answers[login] == nil {
		m.answers[login] = &answers{}
	}
	return m.answers[login]
}

// refresh asks a question again, unless it is being asked.
func refresh[T any](
	j *screen.Jobs, a *answer[T], r launch.Request, ask func(context.Context, launch.Request) ([]T, error),
) {
	if a.asking {
		return
	}
	a.asked = true
	a.asking = true
	j.Start(func() func() {
		value, err := ask(j.Context, r)
		return func() {
			a.value, a.err = value, err
			a.asking = false
		}
	})
}

// askOnce asks what has not been asked yet about the request's login.
func (m *model) askOnce() {
	if !m.isTuned() {
		return
	}
	known := m.answersFor(m.request)
	if known.usage.asked {
		return
	}
	if !known.models.asked {
		refresh(m.jobs, &known.models, m.request, m.planner.Models)
	}
	refresh(m.jobs, &known.usage, m.request, m.planner.Usage)
}
