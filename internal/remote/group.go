// Package remote asks other machines for their sessions, and puts the answers together with this machine's.
//
//	group.go      which machines a command is about
//	peer.go       one other machine, and its connection
//	rows.go       listing sessions, open sessions and launches
//	lookup.go     from a reference to one session on one machine
//	reader.go     reading a session, through a lost connection too
//	survey.go     searching and counting where the files are
//	terminal.go   running code there
package remote

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"ompkit/internal/config"
	"ompkit/internal/machine/local"
	"ompkit/internal/remote/link"
	"ompkit/internal/remote/protocol"
	"ompkit/internal/resolve"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/session/filter"
	"ompkit/internal/store"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/ssh"
)

// Group is this machine and the configured ones, with those that --on has selected.
type Group struct {
	Here *local.Machine
	// HasHere says that this machine is selected, and Selected has the others that are.
	HasHere  bool
	Selected []*Peer
	// Configured has them all. A piped row can lead to any, unless --on was given.
	Configured []*Peer
	// isNamed says that --on was given.
	isNamed bool

	scope protocol.Scope
	ctx   context.Context
	stop  context.CancelFunc
	// among has each machine's candidates, if those came from stdin. This machine's are under "".
	among map[string][]resolve.Reference

	mu    sync.Mutex
	notes []error
	skips []store.Skip
}

// NewGroup returns the machines that some names select. Each other one gets the selectors as they were typed.
func NewGroup(here *local.Machine, names []string, selector roots.Selector, by filter.Filter) (*Group, error) {
	g := &Group{Here: here, HasHere: SelectsHere(names), isNamed: names != nil}
	g.ctx, g.stop = context.WithCancel(context.Background())
	configured := here.Config.MachineNames()
	for _, name := range names {
		if name != config.ThisMachine && name != config.AllMachines && !slices.Contains(configured, name) {
			known := slices.Concat([]string{config.ThisMachine, config.AllMachines}, configured)
			return nil, exit.Errorf(exit.Usage, "unknown machine %q; --on takes %s", name, strings.Join(known, ", ")).
				Hint("add it to config.toml as [machines.NAME]")
		}
	}
	for _, name := range configured {
		machine := here.Config.Machines[name]
		peer := &Peer{Name: name, host: ssh.Host{Destination: machine.SSH, Bin: machine.Bin}, group: g}
		g.Configured = append(g.Configured, peer)
		if slices.Contains(names, name) || slices.Contains(names, config.AllMachines) {
			g.Selected = append(g.Selected, peer)
		}
	}
	if configured != nil {
		g.scope = protocol.Scope{
			Agent: selector.Agent, Profile: selector.Profile, Root: selector.Root, SessionDir: selector.SessionDir,
			Filter: by, Remotes: here.Remotes(here.Place(here.Env.Abs(cmp.Or(by.Dir, ".")))),
		}
	}
	return g, nil
}

// SelectsHere reports whether the names after --on, which may be none, take in this machine.
func SelectsHere(names []string) bool {
	return names == nil || slices.Contains(names, config.ThisMachine) || slices.Contains(names, config.AllMachines)
}

// Shown returns the other machines that a screen shows, which without --on are all of them.
func (g *Group) Shown() []*Peer {
	if g.isNamed {
		return g.Selected
	}
	return g.Configured
}

// Peer returns the configured machine with a name, or nil.
func (g *Group) Peer(name string) *Peer {
	at := slices.IndexFunc(g.Configured, func(p *Peer) bool { return p.Name == name })
	if at < 0 {
		return nil
	}
	return g.Configured[at]
}

// Context ends when the group is closed.
func (g *Group) Context() context.Context { return g.ctx }

// Close ends every connection, and so all that runs for this program on other machines.
func (g *Group) Close() {
	g.stop()
	inParallel(g.Configured, func(p *Peer) (struct{}, error) {
		p.close()
		return struct{}{}, nil
	})
}

// Row returns the row of a session of any machine.
func (g *Group) Row(s *session.Session) session.Row {
	if s.Far != nil {
		return s.FarRow()
	}
	return g.Here.Row(s)
}

// TakeNotes returns the warnings and the skipped files that have come up since the last call.
// They are kept until then, since a screen may be open.
func (g *Group) TakeNotes() (notes []error, skips []store.Skip) {
	g.mu.Lock()
	defer g.mu.Unlock()
	notes, g.notes = g.notes, nil
	skips, g.skips = g.skips, nil
	return notes, skips
}

func (g *Group) note(warning error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.notes = append(g.notes, warning)
}

func (g *Group) noteSkip(skip store.Skip) {
	const maxSkips = 100_000
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.skips) < maxSkips {
		g.skips = append(g.skips, skip)
	}
}

// Result is what one machine has answered.
type Result[T any] struct {
	// Machine is "" for this one.
	Machine string
	Value   T
	Err     error
}

func inParallel[T any](peers []*Peer, ask func(*Peer) (T, error)) []Result[T] {
	results := make([]Result[T], len(peers))
	var asking sync.WaitGroup
	for i, p := range peers {
		asking.Go(func() {
			value, err := ask(p)
			results[i] = Result[T]{Machine: p.Name, Value: value, Err: err}
		})
	}
	asking.Wait()
	return results
}

// together asks some other machines, and meanwhile this one unless here is nil. This machine's answer comes first,
// and a peer that turns out to be this machine is then left out.
func together[T any](peers []*Peer, there func(*Peer) (T, error), here func() (T, error)) (results []Result[T]) {
	if here == nil {
		return inParallel(peers, there)
	}
	far := make(chan []Result[T], 1)
	go func() { far <- inParallel(peers, there) }()
	value, err := here()
	results = []Result[T]{{Value: value, Err: err}}
	for i, result := range <-far {
		if !peers[i].IsHere() {
			results = append(results, result)
		}
	}
	return results
}

// Gathered is what the selected machines have, as far as they have answered.
type Gathered[T any] struct {
	Items []T
	// Faults are those of the machines that have not. IsPartial says that one of them could not be asked at all.
	Faults    []error
	IsPartial bool
}

// gather fails only if every machine does. A selector that fits nothing on one machine may well fit on another.
func gather[T any](g *Group, there func(*Peer) ([]T, error), here func() ([]T, error)) (Gathered[T], error) {
	if !g.HasHere {
		here = nil
	}
	var all Gathered[T]
	results := together(g.Selected, there, here)
	for _, result := range results {
		switch {
		case result.Err != nil:
			all.Faults = append(all.Faults, result.Err)
			all.IsPartial = all.IsPartial || result.Machine != "" && !isNoMatch(result.Err)
		case all.Items == nil:
			all.Items = result.Value
		default:
			all.Items = append(all.Items, result.Value...)
		}
	}
	if len(all.Faults) < len(results) {
		return all, nil
	}
	last := len(all.Faults) - 1
	return Gathered[T]{Faults: all.Faults[:last]}, all.Faults[last]
}

// IsUnanswered reports whether an error is that of a machine which could not be asked.
func IsUnanswered(err error) bool { return link.FailureIn(err) != nil }

// isNoMatch reports whether an error is a machine's own word that it has nothing of the kind.
func isNoMatch(err error) bool {
	status := exit.From(err).Status
	return !IsUnanswered(err) && (status == exit.Failure || status == exit.Untrusted)
}
