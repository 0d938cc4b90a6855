package stats

import (
	"cmp"
	"math"
	"slices"

	"ompkit/internal/session/event"
)

// ledger has each request once, and the figures of which only the last counts.
type ledger struct {
	requests []*event.Usage
	// byID has the index in requests of each one that has an ID.
	byID   map[string]int
	models []string

	// inherits says that the session is a fork, which has requests that it did not make.
	inherits bool
	// totalCost is the last running total, and inheritedCost the last one that was the parent's.
	totalCost, inheritedCost     *float64
	contextTokens, contextWindow *float64
}

// addRequest takes in the figures of a request, in the place of any earlier ones for it.
func (l *ledger) addRequest(usage *event.Usage) {
	if usage.Inherited {
		return
	}
	if usage.Model != "" && !slices.Contains(l.models, usage.Model) {
		l.models = append(l.models, usage.Model)
	}
	if usage.Tokens == (event.Tokens{}) && usage.Cost == nil {
		return
	}
	if at, known := l.byID[usage.Request]; known {
		l.requests[at] = usage
		return
	}
	if usage.Request != "" {
		l.byID[usage.Request] = len(l.requests)
	}
	l.requests = append(l.requests, usage)
}

// addState takes in what a record says about the session as a whole.
func (l *ledger) addState(usage *event.Usage) {
	l.contextTokens = cmp.Or(usage.ContextTokens, l.contextTokens)
	l.contextWindow = cmp.Or(usage.ContextWindow, l.contextWindow)
	l.totalCost = cmp.Or(usage.TotalCost, l.totalCost)
	if usage.Inherited {
		l.inherits = true
		l.inheritedCost = cmp.Or(usage.TotalCost, l.inheritedCost)
	}
}

func (l *ledger) sumInto(s *Stats) {
	s.Models = l.models
	s.ContextTokens = l.contextTokens
	s.ContextWindow = l.contextWindow
	s.InputTokens = l.sum(func(u *event.Usage) *float64 { return u.Input })
	s.CacheReadTokens = l.sum(func(u *event.Usage) *float64 { return u.CacheRead })
	s.CacheWriteTokens = l.sum(func(u *event.Usage) *float64 { return u.CacheWrite })
	s.OutputTokens = l.sum(func(u *event.Usage) *float64 { return u.Output })
	if cost := l.cost(); cost != nil {
		// The rounding removes only the noise that adding binary fractions makes.
		const precision = 1e9
		s.Cost = new(math.Round(*cost*precision) / precision)
	}
}

// sum adds up one figure of the requests, and returns nil if none has it. A fork that has made no request has used 0.
func (l *ledger) sum(figure func(*event.Usage) *float64) *float64 {
	total := 0.0
	known := l.inherits && len(l.requests) == 0
	for _, request := range l.requests {
		if value := figure(request); value != nil {
			total += *value
			known = true
		}
	}
	if !known {
		return nil
	}
	return &total
}

// cost returns what the agent has recorded that the session itself cost, or nil.
func (l *ledger) cost() *float64 {
	switch {
	case l.totalCost == nil && len(l.requests) == 0:
		return nil
	case l.totalCost == nil:
		return l.sum(func(u *event.Usage) *float64 { return u.Cost })
	case !l.inherits:
		return l.totalCost
	case l.inheritedCost == nil:
		return nil // The total has the parent's share in it, and nothing says how much that is.
	}
	return new(max(*l.totalCost-*l.inheritedCost, 0))
}
