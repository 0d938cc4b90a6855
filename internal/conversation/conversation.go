// Package conversation opens a listed session for reading. It stands apart from
// toolkit so that the programs which only list link no code that reads a message.
package conversation

import (
	"context"
	"iter"
	"slices"
	"sync"

	"ompkit/internal/adapter/jq"
	"ompkit/internal/catalog"
	"ompkit/internal/conversation/tail"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/toolkit"
)

// Opener opens the sessions of one catalog. It is not safe for concurrent use.
type Opener struct {
	Kit      *toolkit.Kit
	programs map[string]*jq.Program
	surveys  map[*roots.Root]func() (entries, dirs []string)
}

// Events opens a tail for as long as it is ranged over.
func (o *Opener) Events(ctx context.Context, s *session.Session, options tail.Options) iter.Seq2[tail.Batch, error] {
	return func(yield func(tail.Batch, error) bool) {
		t, err := o.Open(s, options)
		if err != nil {
			yield(tail.Batch{}, err)
			return
		}
		defer t.Close()
		t.Events(ctx)(yield)
	}
}

// Open returns a tail of a session.
func (o *Opener) Open(s *session.Session, options tail.Options) (*tail.Tail, error) {
	agent, set := o.Kit.Agents[s.Agent], o.Kit.Roots
	spec := agent.Adapter()
	if o.programs[s.Agent] == nil {
		program, err := jq.Compile(spec)
		if err != nil {
			return nil, err
		}
		if o.programs == nil {
			o.programs, o.surveys = map[string]*jq.Program{}, map[*roots.Root]func() (entries, dirs []string){}
		}
		o.programs[s.Agent] = program
	}
	source := tail.Source{Adapter: spec, Program: o.programs[s.Agent], ID: s.ID, Entry: s.Entry, Admit: set.Trust.Admit}

	// One file can move to any root. Files that continue each other stay in theirs,
	// and a copy in another is not what their agent would read.
	reach := slices.DeleteFunc(slices.Clone(set.Roots), func(root *roots.Root) bool { return root.Agent != s.Agent })
	if agent.Continues() {
		source.Generation, reach = agent.Generation, []*roots.Root{s.Root()}
	}
	source.Survey = func() (entries, dirs []string) {
		for _, root := range reach {
			more, moreDirs := catalog.Survey(root, &spec.Files, &set.Trust)
			entries, dirs = append(entries, more...), append(dirs, moreDirs...)
		}
		slices.Sort(entries)
		return slices.Compact(entries), dirs
	}
	if !options.Follow { // each of many forks would look for its base among all the files again
		if o.surveys[s.Root()] == nil {
			o.surveys[s.Root()] = sync.OnceValues(source.Survey)
		}
		source.Survey = o.surveys[s.Root()]
	}
	for _, root := range s.Roots {
		source.Roots = append(source.Roots, root.Dir)
	}
	for _, other := range o.Kit.Resolver().SameID(s) {
		source.Twins = append(source.Twins, other.Entry)
	}
	return tail.Open(source, options)
}
