package tail

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Cursor is a place between two events of a session. It holds only numbers and hashes.
// The package's documentation explains how they are used.
//
// As text it is "1.", followed in unpadded base64url by its fields as uvarints, in order, and their
// CRC-32. Users store that text, so neither the format nor the hashes can ever change.
type Cursor struct {
	// session is a hash of the agent's name and the session's ID.
	session uint64
	// root is a hash of the root's directory.
	root uint64
	// name is a hash of the file's name, without its directory and endings.
	name  uint64
	inode uint64

	// offset and hash identify the record that the cursor is in.
	offset, hash uint64
	// delivered is how many of that record's total events come before the cursor.
	delivered, total uint64

	// first is the mark of the first record that was read, and chain is a hash of all marks from
	// there on. They find the place again in a file that the agent has rewritten.
	// For an agent that rewinds its file there are no marks, and chain is the time of the latest record.
	first, chain uint64
}

const cursorPrefix = "1."

// fields returns the fields in the order in which they are stored.
func (c *Cursor) fields() [10]*uint64 {
	return [...]*uint64{
		&c.session, &c.root, &c.name, &c.inode,
		&c.offset, &c.hash, &c.delivered, &c.total,
		&c.first, &c.chain,
	}
}

// String returns the cursor as users store it.
func (c Cursor) String() string {
	// Every event has a cursor, so the buffers have constant sizes that keep them off the heap.
	const maxData, maxText = 104, 144
	data := make([]byte, 0, maxData)
	for _, field := range c.fields() {
		data = binary.AppendUvarint(data, *field)
	}
	data = binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
	text := append(make([]byte, 0, maxText), cursorPrefix...)
	return string(base64.RawURLEncoding.AppendEncode(text, data))
}

// ParseCursor reads a cursor. Its errors say what the text is, and never quote it.
func ParseCursor(text string) (*Cursor, error) {
	text = strings.TrimSpace(text)
	encoded, current := strings.CutPrefix(text, cursorPrefix)
	if !current && hasVersion(text) {
		return nil, errors.New("a cursor of a version that this release does not read")
	}
	data, _ := base64.RawURLEncoding.DecodeString(encoded)
	var c Cursor
	for _, field := range c.fields() {
		value, n := binary.Uvarint(data)
		*field = value
		data = data[max(n, 0):]
	}
	// Writing the cursor again checks the prefix, the length and the CRC at once.
	if c.String() != text || c.offset > math.MaxInt64/2 || c.delivered > c.total {
		return nil, errors.New("not a cursor, or not all of one")
	}
	return &c, nil
}

// hasVersion reports whether text begins with a number and a dot, as a cursor of any version does.
func hasVersion(text string) bool {
	version, _, found := strings.Cut(text, ".")
	return found && version != "" && strings.Trim(version, "0123456789") == ""
}

// IsOf reports whether the cursor belongs to a session.
func (c *Cursor) IsOf(agent, id string) bool { return c.session == hashSession(agent, id) }

// names reports whether the cursor is in a record. It may also be in the line that the record
// is the first part of, which the release that wrote the cursor took for one damaged record.
func (c *Cursor) names(r *record) bool {
	return r.hash == c.hash || (r.sharesLine && r.lineHash == c.hash)
}

// reenter makes the cursor fit the record that it names. If that has other events than when the
// cursor was written, it is not known which of them were delivered, and so all of them are.
func (c *Cursor) reenter(r *record) {
	total := uint64(len(r.events))
	switch {
	case c.hash == r.hash && c.delivered == c.total:
		c.delivered = total
	case c.hash != r.hash || c.total != total:
		c.delivered = 0
	}
	c.hash = r.hash
	c.total = total
}

// advance moves the cursor to the start of the next record.
func (c *Cursor) advance(r *record) {
	c.offset = uint64(r.offset)
	c.hash = r.hash
	c.delivered = 0
	c.total = uint64(len(r.events))
	// The chain leaves out a header ahead of the first ID, since that is the very thing that a rewrite changes.
	if c.first == 0 && r.searchable {
		c.first = r.mark
	}
	if c.first != 0 && r.mark != 0 {
		c.chain = hashPair(c.chain, r.mark)
	}
	c.chain = max(c.chain, uint64(r.time))
}

func hashPair(a, b uint64) uint64 {
	var pair [16]byte
	binary.BigEndian.PutUint64(pair[:], a)
	binary.BigEndian.PutUint64(pair[8:], b)
	return xxhash.Sum64(pair[:])
}

func hashSession(agent, id string) uint64 { return xxhash.Sum64String(agent+":"+id) >> 16 }

func hashRoot(dir string) uint64 { return xxhash.Sum64String(dir) >> 32 }
