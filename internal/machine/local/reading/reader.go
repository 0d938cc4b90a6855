package reading

import (
	"strings"

	"ompkit/internal/conversation"
	"ompkit/internal/conversation/rows"
	"ompkit/internal/conversation/tail"
	"ompkit/internal/session"
)

// reader gives each session to the reader for its agent's kind of store.
type reader struct {
	files     *tail.Reader
	databases *rows.Reader
}

func (r reader) isInDatabase(s *session.Session) bool {
	return r.databases.Agents.Named(s.Agent).Adapter().Database != nil
}

func (r reader) Open(s *session.Session, options conversation.Options) (conversation.Stream, error) {
	if r.isInDatabase(s) {
		return r.databases.Open(s, options)
	}
	return r.files.Open(s, options)
}

func (r reader) MayHave(s *session.Session, wanted func(records []byte) bool, buffer []byte) bool {
	return r.isInDatabase(s) || r.files.MayHave(s, wanted, buffer)
}

func (reader) ParseCursor(text string) (conversation.Cursor, error) { return ParseCursor(text) }

// ParseCursor reads a cursor of any kind of store.
func ParseCursor(text string) (conversation.Cursor, error) {
	if strings.HasPrefix(strings.TrimSpace(text), rows.CursorPrefix) {
		return rows.ParseCursor(text)
	}
	return tail.ParseCursor(text)
}
