package jq

import (
	"sync"

	"ompkit/internal/adapter"
)

// Programs compiles each adapter's program once. Its zero value is ready, and it is safe for concurrent use.
type Programs struct {
	mu     sync.Mutex
	byName map[string]*Program
}

// Of returns an adapter's program.
func (p *Programs) Of(spec *adapter.Adapter) (*Program, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if known := p.byName[spec.Name]; known != nil {
		return known, nil
	}
	program, err := Compile(spec)
	if err != nil {
		return nil, err
	}
	if p.byName == nil {
		p.byName = map[string]*Program{}
	}
	p.byName[spec.Name] = program
	return program, nil
}
