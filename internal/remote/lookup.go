package remote

import (
	"cmp"
	"slices"
	"strings"

	"ompkit/internal/config"
	"ompkit/internal/remote/protocol"
	"ompkit/internal/resolve"
	"ompkit/internal/session"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
)

// Lookup is how one command finds a session.
type Lookup struct {
	Purpose protocol.Purpose
	// Command is what a suggestion in an error begins with.
	Command string
	// After is the cursor that the session is to be read from, or "".
	After string
	// Here finds the session on this machine.
	Here func(resolve.Reference) (*session.Session, error)
}

// Resolve returns the one session that a reference names on the machines where it may be. It never chooses.
func (g *Group) Resolve(ref resolve.Reference, lookup Lookup) (*session.Session, error) {
	hasHere, peers, err := g.machinesFor(ref)
	if err != nil {
		return nil, err
	}
	if g.among != nil {
		peers = slices.DeleteFunc(slices.Clone(g.Configured), func(p *Peer) bool { return g.among[p.Name] == nil })
		hasHere = g.among[""] != nil || len(peers) == 0
	}
	if len(peers) == 0 {
		return lookup.Here(ref)
	}
	var here func() (*session.Session, error)
	if hasHere {
		here = func() (*session.Session, error) { return lookup.Here(ref) }
	}
	results := together(peers, func(p *Peer) (*session.Session, error) { return p.resolve(ref, lookup) }, here)
	if len(results) == 1 {
		return results[0].Value, results[0].Err
	}
	return g.theOne(ref, lookup, results)
}

// machinesFor returns the machine that a row gives, or else the selected ones.
func (g *Group) machinesFor(ref resolve.Reference) (hasHere bool, _ []*Peer, _ error) {
	peer := g.Peer(ref.Machine)
	leftOut := func(name string) error {
		return resolve.LeftOut(exit.Errorf(exit.Failure, "--on leaves out %s: its machine is %s", ref, name))
	}
	switch {
	case ref.IsHere && !g.HasHere:
		return false, nil, leftOut(config.ThisMachine)
	case ref.IsHere:
		return true, nil, nil
	case ref.Machine == "":
		return g.HasHere, g.Selected, nil
	case peer == nil:
		const message = "%s is on the machine %q, which config.toml does not have"
		return false, nil, exit.Errorf(exit.Failure, message, ref, printable.Clip(ref.Machine, 64))
	case g.isNamed && !slices.Contains(g.Selected, peer):
		return false, nil, leftOut(peer.Name)
	}
	return false, []*Peer{peer}, nil
}

// AddCandidate makes what a piped row or REF names one of the only candidates. OnlyAmongCandidates follows the last.
func (g *Group) AddCandidate(ref resolve.Reference) error {
	hasHere, peers, err := g.machinesFor(ref)
	if g.among == nil {
		g.among = map[string][]resolve.Reference{}
	}
	if hasHere {
		g.among[""] = append(g.among[""], ref)
	}
	for _, p := range peers {
		g.among[p.Name] = append(g.among[p.Name], ref)
	}
	return err
}

// OnlyAmongCandidates has Resolve find nothing but the candidates, even if there are none.
func (g *Group) OnlyAmongCandidates() {
	if g.among == nil {
		g.among = map[string][]resolve.Reference{}
	}
	g.Here.Resolver().OnlyAmong(g.among[""])
}

func (p *Peer) resolve(ref resolve.Reference, lookup Lookup) (*session.Session, error) {
	listed := p.fromListing(ref)
	if listed != nil {
		return listed, nil
	}
	rows, err := p.rows(protocol.Question{Resolve: &protocol.Lookup{
		Ref: ref, Purpose: lookup.Purpose, Among: p.group.among[p.Name], After: lookup.After,
		Command: lookup.Command, On: p.Name,
	}})
	if err != nil || len(rows) != 1 {
		return nil, cmp.Or(err, p.stoppedShort())
	}
	return rows[0].Session, nil
}

// fromListing returns the session of a piped row, or nil. Once many have come, one listing saves a round trip for each.
func (p *Peer) fromListing(ref resolve.Reference) *session.Session {
	const many = 8
	if !ref.Row {
		return nil
	}
	p.rowsAsked++
	if p.rowsAsked == many {
		rows, _ := p.list(protocol.List{}) // On an error, each row is looked up by itself and reports that.
		p.listed = make(map[session.Key]*session.Session, len(rows))
		for _, row := range rows {
			p.listed[session.Key{Agent: row.Agent, Root: row.Root().Dir, ID: row.ID, Path: row.File()}] = row.Session
		}
	}
	return p.listed[session.Key{Agent: ref.Agent, Root: ref.Root, ID: ref.ID, Path: ref.Path}]
}

// theOne returns the only match of several machines.
func (g *Group) theOne(
	ref resolve.Reference, lookup Lookup, results []Result[*session.Session],
) (*session.Session, error) {
	var found []*session.Session
	var unknown, ambiguous []error
	for _, result := range results {
		err := result.Err
		switch {
		case err == nil:
			found = append(found, result.Value)
		case exit.From(err).Status == exit.Ambiguous:
			ambiguous = append(ambiguous, err)
		// Each machine that lacks the session says of a cursor that its session is gone.
		case !isNoMatch(err) && exit.From(err).Status != exit.Changed:
			unknown = append(unknown, err)
		}
	}
	var failure *exit.Error
	matching := len(found) + len(ambiguous)
	switch {
	case matching > 1:
		failure = exit.Errorf(exit.Ambiguous, "%s is ambiguous: it matches on %d machines", ref, matching)
	case ambiguous != nil:
		return nil, ambiguous[0]
	case found == nil:
		return nil, noMatch(ref, results)
	case unknown != nil && ref.Path == "" && !strings.EqualFold(ref.ID, found[0].ID):
		failure = exit.Errorf(exit.Ambiguous, "%s may be ambiguous, since not every machine has answered", ref)
	default:
		for _, err := range unknown {
			g.note(err)
		}
		return found[0], nil
	}
	failure = WithCauses(failure, slices.Concat(unknown, ambiguous))
	for _, s := range found {
		const maxTitle = 60
		name := cmp.Or(s.Machine(), config.ThisMachine)
		title := printable.Clip(s.TitleLabel(), maxTitle)
		failure = failure.Hint("%s  %s  %s  on %s", s.AgentLabel(), s.ID, title, name)
		failure = failure.Hint("    %s %s", lookup.Command, printable.Shell(s.Agent+":"+s.ID, "--on", name))
	}
	return nil, failure
}

// noMatch returns the error for a reference that no machine has a session for, with what each has said.
func noMatch(ref resolve.Reference, results []Result[*session.Session]) error {
	failure := exit.Errorf(exit.Failure, "no session matches %s on any machine that has answered", ref)
	isLeftOut := false
	for _, result := range results {
		cause := exit.From(result.Err)
		failure.Status = max(failure.Status, cause.Status)
		isLeftOut = isLeftOut || resolve.IsLeftOut(result.Err)
		if result.Machine == "" {
			cause.Message = config.ThisMachine + ": " + cause.Message
		}
		failure = WithCauses(failure, []error{cause})
	}
	if isLeftOut {
		return resolve.LeftOut(failure)
	}
	return failure
}

// WithCauses adds some errors to another's hints, each with its own.
func WithCauses(failure *exit.Error, causes []error) *exit.Error {
	for _, err := range causes {
		cause := exit.From(err)
		failure = failure.Hint("%s", cause.Message)
		for _, hint := range cause.Hints {
			failure = failure.Hint("  %s", hint)
		}
	}
	return failure
}
