package serve

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"ompkit/internal/board"
	"ompkit/internal/launch/records"
	"ompkit/internal/machine"
	"ompkit/internal/machine/local"
	"ompkit/internal/machine/local/reading"
	"ompkit/internal/remote/link"
	"ompkit/internal/remote/protocol"
	"ompkit/internal/resolve"
	"ompkit/internal/session"
	"ompkit/internal/ui/render"
)

// ranked returns those of some rows that the scope keeps, in their order for the user.
func (s *server) ranked(m *local.Machine, rows []session.Row) []session.Row {
	kept := make([]session.Row, 0, len(rows))
	for _, row := range rows {
		if row = s.seenFromThere(m, row); s.keeps(row) {
			kept = append(kept, row)
		}
	}
	slices.SortFunc(kept, session.CompareRank)
	return kept
}

// inspected returns a row with all that an inspection shows.
func inspected(m *local.Machine, row session.Row) protocol.Row {
	whole := protocol.RowOf(row)
	if row.Parent == "" {
		whole.Launched = render.Launched(m.Recipe(row.Session))
	}
	return whole
}

func sendRows(rows []session.Row, send link.Send) error {
	var sent protocol.Row
	for _, row := range rows {
		sent = protocol.RowOf(row)
		if err := send(protocol.Answer{Row: &sent}); err != nil {
			return err
		}
	}
	return nil
}

func (s *server) list(asked *protocol.List, send link.Send) error {
	m, err := s.open()
	if err != nil {
		return err
	}
	// From no directory, the rows are by age alone, which is nearly their order for the user.
	rows, _ := m.Rank(m.Selected(), "")
	rows = s.ranked(m, rows)
	skips := m.Catalog().Faults()
	if asked.Limit != nil {
		rows = rows[:min(*asked.Limit, uint(len(rows)))]
	}
	if asked.Subagents {
		rows = m.WithSubagents(rows, m.Env.Dir)
		for i := range rows {
			rows[i] = s.seenFromThere(m, rows[i])
		}
		skips = append(skips, m.Catalog().Subagents.Faults()...)
	}
	s.adopt(m, rows)
	return cmp.Or(sendSkips(skips, send), sendRows(rows, send), send(protocol.Answer{Mark: &protocol.Mark{}}))
}

// watchRows sends the rows, and then for each later listing only what differs.
func (s *server) watchRows(ctx context.Context, send link.Send) error {
	var told map[uint64]protocol.Row
	for ctx.Err() == nil {
		m, err := s.open()
		if err != nil {
			return err
		}
		listing := reading.Listing(m, m.Selected())
		rows := s.ranked(m, listing.Rows)
		s.adopt(m, rows)
		now := make(map[uint64]protocol.Row, len(rows))
		for _, row := range rows {
			now[protocol.HandleOf(row.Session)] = inspected(m, row)
		}
		if err := sendDifference(told, now, send); err != nil {
			return err
		}
		told = now
		s.awaitChange(ctx, listing, rows)
	}
	return ctx.Err()
}

func sendDifference(told, now map[uint64]protocol.Row, send link.Send) error {
	var news []protocol.Answer
	for handle, row := range now {
		if told[handle] != row {
			news = append(news, protocol.Answer{Row: &row})
		}
	}
	for handle := range told {
		if _, isListed := now[handle]; !isListed {
			news = append(news, protocol.Answer{Gone: handle})
		}
	}
	if news == nil && told != nil {
		return nil
	}
	for _, answer := range news {
		if err := send(answer); err != nil {
			return err
		}
	}
	return send(protocol.Answer{Mark: &protocol.Mark{}})
}

// awaitChange returns once a listing is out of date. It takes the first rows for those that are on the screen.
func (s *server) awaitChange(ctx context.Context, listing *machine.Listing, rows []session.Row) {
	const screenful = 50
	shown := session.SessionsOf(rows[:min(len(rows), screenful)])
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	outdated := listing.Watch(ctx)
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.openChanged:
			return
		case <-time.After(machine.LookEvery):
			if outdated(shown) {
				return
			}
		}
	}
}

func (s *server) subagents(ref resolve.Reference, send link.Send) error {
	var rows []session.Row
	err := s.withRecent(func(m *local.Machine) error {
		head, err := chosen(m, ref)
		if err == nil {
			rows, _ = m.Rank(reading.Subagents(m, head), m.Env.Dir)
		}
		return err
	})
	return cmp.Or(err, sendRows(rows, send))
}

func (s *server) openSessions(ctx context.Context, asked *protocol.Open, send link.Send) error {
	m, err := s.open()
	if err != nil {
		return err
	}
	open := m.Board()
	if asked.Unfiltered {
		open = m.WholeBoard()
	}
	open.WholeRows = asked.WholeRows
	sendLook := func(entries []board.Entry) error {
		for _, e := range entries {
			e.Row = s.seenFromThere(m, e.Row)
			if !asked.Unfiltered && !s.keeps(e.Row) {
				continue
			}
			if err := send(protocol.Answer{Entry: protocol.EntryOf(&e)}); err != nil {
				return err
			}
		}
		return send(protocol.Answer{Mark: &protocol.Mark{}})
	}
	if !asked.Watch {
		return sendLook(open.Look())
	}
	var before map[string]bool
	for entries := range open.Watch(ctx) {
		if err := sendLook(entries); err != nil {
			return err
		}
		now := board.Addresses(entries)
		if before != nil && !maps.Equal(before, now) && len(s.openChanged) == 0 {
			s.openChanged <- struct{}{}
		}
		before = now
	}
	return ctx.Err()
}

func (s *server) launches(asked *protocol.Launches, send link.Send) error {
	m, err := s.open()
	if err != nil {
		return err
	}
	all, skipped := m.Records(true)
	for _, skip := range skipped {
		if err := send(protocol.Answer{Skip: &protocol.Skip{Path: skip.Path, Reason: skip.Reason}}); err != nil {
			return err
		}
	}
	all = slices.DeleteFunc(all, func(r records.Record) bool {
		place := m.Place(r.Cwd)
		return !asked.All && place.Repo != "" && !s.isUsersRepository(m, place)
	})
	for _, launch := range m.Listed(all, asked.Titles) {
		if err := send(protocol.Answer{Launch: &launch}); err != nil {
			return err
		}
	}
	return nil
}
