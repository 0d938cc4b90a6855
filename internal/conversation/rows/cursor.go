package rows

import (
	"errors"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/cespare/xxhash/v2"

	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/store/database"
)

// CursorPrefix starts the text of each cursor, and has the version of its format.
const CursorPrefix = "d1."

// cursorLayout has a cursor's fields in order. A CRC-32 of that text follows.
// Users store it, so neither the layout nor the hashes can ever change.
const cursorLayout = CursorPrefix + "%x.%x.%x.%d.%d.%d."

// Cursor is a place between two events of a session in a database. It holds only numbers and hashes.
type Cursor struct {
	// session is a hash of the agent's name and the session's ID, root one of the root's directory,
	// and key one of the key of the record at position.
	session, root, key uint64
	position           int64
	// delivered is how many of that record's total events come before the cursor.
	delivered, total int
}

func cursorBefore(s *session.Session) Cursor {
	return Cursor{session: hashSession(s.Agent, s.ID), root: hashRoot(s.Root()), position: database.First}
}

// String returns the cursor as users store it.
func (c *Cursor) String() string {
	text := fmt.Appendf(nil, cursorLayout, c.session, c.root, c.key, c.position, c.delivered, c.total)
	return fmt.Sprintf("%s%08x", text, crc32.ChecksumIEEE(text))
}

// ParseCursor reads a cursor. Its error never quotes the text.
func ParseCursor(text string) (*Cursor, error) {
	text = strings.TrimSpace(text)
	var c Cursor
	_, err := fmt.Sscanf(text, cursorLayout, &c.session, &c.root, &c.key, &c.position, &c.delivered, &c.total)
	// Writing the cursor again checks the CRC.
	if err != nil || c.String() != text || c.delivered < 0 || c.delivered > c.total {
		return nil, errors.New("not a cursor, or not all of one")
	}
	return &c, nil
}

// IsOf reports whether the cursor belongs to a session.
func (c *Cursor) IsOf(agent, id string) bool { return c.session == hashSession(agent, id) }

func (c *Cursor) hasBegun() bool { return c.position != database.First }

// names reports whether the cursor is in a record.
func (c *Cursor) names(r database.Record) bool {
	return r.Position == c.position && hash(r.Key) == c.key
}

// hasPassed reports whether the cursor is behind the last event of a record that it is in.
func (c *Cursor) hasPassed(r record) bool { return c.names(r.Record) && c.delivered == c.total }

// enter moves the cursor into a record. If it is there already and the record now has other
// events, it is not known which of them were delivered, and so all of them are.
func (c *Cursor) enter(r record) {
	switch {
	case c.hasPassed(r):
		c.delivered = len(r.events)
	case !c.names(r.Record) || c.total != len(r.events):
		c.delivered = 0
	}
	c.position = r.Position
	c.key = hash(r.Key)
	c.total = len(r.events)
}

func hash(text string) uint64 { return xxhash.Sum64String(text) >> 24 }

func hashSession(agent, id string) uint64 { return hash(agent + ":" + id) }

func hashRoot(root *roots.Root) uint64 { return hash(root.Dir) }
