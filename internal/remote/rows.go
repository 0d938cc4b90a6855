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

// maxRows is the most rows that one machine may send.
const maxRows = 400_000

// List returns the selected machines' rows in their order, with each one's sub-agents behind it if those are asked
// for. The function here gives this machine's in the same form.
func (g *Group) List(asked protocol.List, here func() ([]session.Row, error)) (Gathered[session.Row], error) {
	all, err := gather(g, func(p *Peer) ([]session.Row, error) { return p.list(asked) }, here)
	if g.Selected == nil {
		return all, err
	}
	all.Items = merged(all.Items, asked.Limit)
	return all, err
}

// merged puts in order some rows that are in order for each machine, and keeps each sub-agent behind its session.
// It stops at a limit on the sessions, unless that is nil.
func merged(rows []session.Row, limit *uint) []session.Row {
	var lists [][]session.Row
	for start, end := 0, 1; start < len(rows); end++ {
		if end == len(rows) || rows[end].Machine() != rows[start].Machine() {
			lists = append(lists, rows[start:end])
			start = end
		}
	}
	all := make([]session.Row, 0, len(rows))
	for sessions := uint(0); len(lists) > 0 && (limit == nil || sessions < *limit); sessions++ {
		first := 0
		for i := 1; i < len(lists); i++ {
			if session.CompareRank(lists[i][0], lists[first][0]) < 0 {
				first = i
			}
		}
		list := lists[first]
		length := 1
		for length < len(list) && list[length].Parent != "" {
			length++
		}
		all = append(all, list[:length]...)
		lists[first] = list[length:]
		if length == len(list) {
			lists = slices.Delete(lists, first, first+1)
		}
	}
	return all
}

func (p *Peer) list(asked protocol.List) ([]session.Row, error) {
	return p.rows(protocol.Question{List: &asked})
}

func (p *Peer) rows(question protocol.Question) ([]session.Row, error) {
	var batches [][]session.Row
	count := 0
	err := p.askPromptly(p.group.ctx, question, func(answer *protocol.Answer) bool {
		p.noteSkip(answer)
		if len(answer.Sessions) > 0 {
			batches = append(batches, answer.Sessions)
			count += len(answer.Sessions)
		}
		return count <= maxRows
	})
	if count > maxRows {
		return nil, p.tooManyRows()
	}
	return slices.Concat(batches...), err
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
	err := p.askPromptly(ctx, question, func(answer *protocol.Answer) bool {
		for _, row := range answer.Sessions {
			known[protocol.HandleOf(row.Session)] = row
		}
		delete(known, answer.Gone)
		if answer.Mark != nil {
			take(slices.Collect(maps.Values(known)))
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
	question := protocol.Question{Open: &asked}
	err := p.askPromptly(ctx, question, func(answer *protocol.Answer) bool {
		if answer.Open != nil {
			look = append(look, *answer.Open)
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
		question := protocol.Question{Launches: &asked}
		err := p.askPromptly(g.ctx, question, func(answer *protocol.Answer) bool {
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
