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

// ranked returns the rows that the scope keeps, in their order for the user. It reuses the slice.
func (s *server) ranked(m *local.Machine, rows []session.Row) []session.Row {
	kept := rows[:0]
	for _, row := range rows {
		row = s.seenFromThere(m, row)
		if s.keeps(row) {
			kept = append(kept, row)
		}
	}
	slices.SortFunc(kept, session.CompareRank)
	return kept
}

// inspected returns a row with all that an inspection shows.
func inspected(m *local.Machine, row session.Row) protocol.Whole {
	whole := protocol.WholeOf(row)
	if row.Parent == "" {
		whole.Own.Launched = render.Launched(m.Recipe(row.Session))
	}
	return whole
}

// sendRows sends what a function makes of each of some rows.
func sendRows[Row session.Row | protocol.Whole](
	rows []Row, wholeOf func(Row) protocol.Whole, packer *protocol.Packer, send link.Send,
) error {
	packed := make(protocol.Rows, 0, min(len(rows), protocol.MaxRows))
	var whole protocol.Whole
	for some := range slices.Chunk(rows, protocol.MaxRows) {
		packed = packed[:0]
		for _, row := range some {
			whole = wholeOf(row)
			packed = append(packed, packer.Pack(&whole))
		}
		if err := send(protocol.Answer{Rows: packed}); err != nil {
			return err
		}
	}
	return nil
}

func asItIs(whole protocol.Whole) protocol.Whole { return whole }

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
	end := protocol.Answer{Mark: &protocol.Mark{}}
	return cmp.Or(sendSkips(skips, send), sendRows(rows, protocol.WholeOf, &protocol.Packer{}, send), send(end))
}

// watchRows sends the rows, and then for each later listing only what differs.
func (s *server) watchRows(ctx context.Context, send link.Send) error {
	var told map[uint64]protocol.Whole
	var packer protocol.Packer
	for ctx.Err() == nil {
		m, err := s.open()
		if err != nil {
			return err
		}
		listing := reading.Listing(m, m.Selected())
		rows := s.ranked(m, listing.Rows)
		s.adopt(m, rows)
		now := make(map[uint64]protocol.Whole, len(rows))
		for _, row := range rows {
			now[protocol.HandleOf(row.Session)] = inspected(m, row)
		}
		if err := sendDifference(told, now, &packer, send); err != nil {
			return err
		}
		told = now
		s.awaitChange(ctx, listing, rows)
	}
	return ctx.Err()
}

func sendDifference(told, now map[uint64]protocol.Whole, packer *protocol.Packer, send link.Send) error {
	if told != nil && maps.Equal(told, now) {
		return nil
	}
	var changed []protocol.Whole
	for handle, whole := range now {
		if told[handle] != whole {
			changed = append(changed, whole)
		}
	}
	if err := sendRows(changed, asItIs, packer, send); err != nil {
		return err
	}
	for handle := range told {
		_, isListed := now[handle]
		if isListed {
			continue
		}
		if err := send(protocol.Answer{Gone: handle}); err != nil {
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
	return cmp.Or(err, sendRows(rows, protocol.WholeOf, &protocol.Packer{}, send))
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
		if before != nil && !maps.Equal(before, now) {
			select {
			case s.openChanged <- struct{}{}:
			default: // A signal is waiting already.
			}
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
