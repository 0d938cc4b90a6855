package serve

import (
	"cmp"

	"ompkit/internal/conversation"
	"ompkit/internal/machine/local"
	"ompkit/internal/machine/local/reading"
	"ompkit/internal/remote/link"
	"ompkit/internal/remote/protocol"
	"ompkit/internal/resolve"
	"ompkit/internal/session"
	"ompkit/internal/store"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
)

func (s *server) resolve(asked *protocol.Lookup, send link.Send) error {
	var whole protocol.Whole
	var skips []store.Skip
	err := s.withRecent(func(m *local.Machine) (err error) {
		if asked.Among != nil {
			m, err = s.open() // The candidates must not hold for the next question.
			if err != nil {
				return err
			}
			m.Resolver().OnlyAmong(asked.Among)
		}
		found, err := s.find(m, asked)
		if err != nil {
			return err
		}
		seen := s.seenFromThere(m, m.Row(found))
		if !s.keeps(seen) {
			const message = "--here leaves out %s: its directory is %s"
			return resolve.LeftOut(exit.Errorf(exit.Failure, message, asked.Ref, seen.Dir()))
		}
		whole = inspected(m, seen)
		skips = m.Resolver().Unreadable(asked.Ref)
		s.sent[protocol.HandleOf(found)] = found
		return nil
	})
	if err != nil {
		return err
	}
	return cmp.Or(sendSkips(skips, send), send(protocol.Answer{Rows: protocol.Rows{new(protocol.Packer).Pack(&whole)}}))
}

func (s *server) find(m *local.Machine, asked *protocol.Lookup) (*session.Session, error) {
	resolver := m.Resolver()
	if asked.Purpose == protocol.ToAwait {
		resolver = m.ResolverWithOpen(m.WholeBoard().Look())
	}
	resolver.Suggest = func(_ *session.Session, naming []string) string {
		return asked.Command + " " + printable.Shell(append(naming, "--on", asked.On)...)
	}
	switch asked.Purpose {
	case protocol.ToShow:
		return resolver.ResolveReadable(asked.Ref)
	case protocol.ToRead:
		after, err := parseCursor(asked.After)
		if err != nil {
			return nil, err
		}
		return reading.Resolve(m, asked.Ref, after)
	case protocol.ToResume, protocol.ToAwait:
	}
	return resolver.Resolve(asked.Ref)
}

// chosen returns the session of a row that the other machine has had. No filter takes it away any more.
func chosen(m *local.Machine, ref resolve.Reference) (*session.Session, error) {
	resolver := m.Resolver()
	objection := resolver.Objection
	resolver.Objection = nil
	defer func() { resolver.Objection = objection }()
	return resolver.ResolveReadable(ref)
}

// parseCursor returns nil for no cursor.
func parseCursor(text string) (conversation.Cursor, error) {
	if text == "" {
		return nil, nil
	}
	cursor, err := reading.ParseCursor(text)
	if err != nil {
		return nil, exit.Errorf(exit.Usage, "the cursor is %v", err)
	}
	return cursor, nil
}
