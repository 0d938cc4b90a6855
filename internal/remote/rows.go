package remote

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"ompkit/internal/board"
	"ompkit/internal/launch/records"
	"ompkit/internal/remote/protocol"
	"ompkit/internal/resolve"
	"ompkit/internal/session"
	"ompkit/internal/sys/exit"
)

// maxRows is the most rows that a screen keeps of one machine.
const maxRows = 400_000

// List returns the selected machines' rows in their order, with each one's sub-agents behind it if those are asked
// for. The function here gives this machine's in the same form.
func (g *Group) List(asked protocol.List, here func() ([]session.Row, error)) (Gathered[session.Row], error) {
	all, err := gather(g, func(p *Peer) ([]session.Row, error) { return p.list(asked) }, here)
	if g.Selected == nil {
		return all, err
	}
	var families [][]session.Row
	for start, end := 0, 1; start < len(all.Items); end++ {
		if end == len(all.Items) || all.Items[end].Parent == "" {
			families = append(families, all.Items[start:end])
			start = end
		}
	}
	slices.SortFunc(families, func(a, b []session.Row) int { return session.CompareRank(a[0], b[0]) })
	if asked.Limit != nil {
		families = families[:min(*asked.Limit, uint(len(families)))]
	}
	all.Items = slices.Concat(families...)
	return all, err
}

func (p *Peer) list(asked protocol.List) ([]session.Row, error) {
	return p.rows(protocol.Question{List: &asked})
}

func (p *Peer) rows(question protocol.Question) (rows []session.Row, _ error) {
	err := p.askPromptly(p.group.ctx, question, func(answer *protocol.Answer, home string) bool {
		p.noteSkip(answer)
		if answer.Row != nil {
			rows = append(rows, answer.Row.Session(p.Name, home).FarRow())
		}
		return len(rows) <= maxRows
	})
	if len(rows) > maxRows {
		return nil, p.tooManyRows()
	}
	return rows, err
}

func (p *Peer) tooManyRows() error {
	return exit.Errorf(exit.Changed, "%s: it has more than %d sessions", p.Name, maxRows).
		Hint("a selector such as --since narrows them")
}

// Subagents returns the sub-agents that one of the machine's sessions has by now, or none if it does not answer.
func (p *Peer) Subagents(s *session.Session) []*session.Session {
	rows, _ := p.rows(protocol.Question{Subagents: new(resolve.RowOf(s))})
	return session.SessionsOf(rows)
}

// WatchRows calls take with the machine's rows, in no order, whenever they have changed. It returns only an error.
func (p *Peer) WatchRows(ctx context.Context, take func([]session.Row)) error {
	known := map[uint64]session.Row{}
	question := protocol.Question{List: &protocol.List{Watch: true}}
	err := p.askPromptly(ctx, question, func(answer *protocol.Answer, home string) bool {
		switch {
		case answer.Row != nil:
			known[answer.Row.Handle] = answer.Row.Session(p.Name, home).FarRow()
		case answer.Mark != nil:
			take(slices.Collect(maps.Values(known)))
		default:
			delete(known, answer.Gone)
		}
		return len(known) <= maxRows
	})
	if len(known) > maxRows {
		return p.tooManyRows()
	}
	return cmp.Or(err, p.stoppedShort())
}

func (p *Peer) stoppedShort() error {
	return exit.Errorf(exit.Failure, "%s: its answer has stopped short", p.Name)
}

// Open returns the open sessions of the selected machines, with those that need the user first.
func (g *Group) Open(wholeRows bool, here func() ([]board.Entry, error)) (Gathered[board.Entry], error) {
	there := func(p *Peer) (entries []board.Entry, _ error) {
		err := p.looks(g.ctx, protocol.Open{WholeRows: wholeRows}, func(look []board.Entry) bool {
			entries = look
			return false
		})
		return entries, err
	}
	all, err := gather(g, there, here)
	board.SortByNeed(all.Items)
	return all, err
}

// WatchOpen calls take with the machine's open sessions whenever they have changed, until that returns false.
func (p *Peer) WatchOpen(ctx context.Context, asked protocol.Open, take func([]board.Entry) bool) error {
	asked.Watch = true
	return p.looks(ctx, asked, take)
}

// looks fails unless it is take that ends it.
func (p *Peer) looks(ctx context.Context, asked protocol.Open, take func([]board.Entry) bool) error {
	const maxEntries = 10_000
	var look []board.Entry
	goesOn := true
	err := p.askPromptly(ctx, protocol.Question{Open: &asked}, func(answer *protocol.Answer, home string) bool {
		if answer.Entry != nil {
			look = append(look, answer.Entry.On(p.Name, home))
		}
		if answer.Mark != nil {
			goesOn = take(look)
			look = nil
		}
		return goesOn && len(look) <= maxEntries
	})
	if !goesOn {
		return nil
	}
	return cmp.Or(err, p.stoppedShort())
}

// Launches returns the selected machines' launches, newest first.
func (g *Group) Launches(asked protocol.Launches, here func() []records.Listed) (Gathered[records.Listed], error) {
	there := func(p *Peer) (launches []records.Listed, _ error) {
		err := p.askPromptly(g.ctx, protocol.Question{Launches: &asked}, func(answer *protocol.Answer, _ string) bool {
			p.noteSkip(answer)
			if answer.Launch != nil {
				answer.Launch.Machine = p.Name
				launches = append(launches, *answer.Launch)
			}
			return len(launches) <= maxRows
		})
		if len(launches) > maxRows {
			return nil, p.tooManyRows()
		}
		return launches, err
	}
	all, err := gather(g, there, func() ([]records.Listed, error) { return here(), nil })
	slices.SortStableFunc(all.Items, func(a, b records.Listed) int { return b.StartedAt.Compare(a.StartedAt) })
	return all, err
}
