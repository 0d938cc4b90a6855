package tail

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"strings"

	"github.com/cespare/xxhash/v2"

	"ompkit/internal/adapter"
)

// Cursor is a place between two events of a session. It holds only numbers and hashes.
//
// As text it is "1.", then in unpadded base64url its fields as uvarints, in
// order, and their CRC-32. Users store these: the hashes can never change.
type Cursor struct {
	session uint64 // a hash of the provider and ID
	root    uint64 // a hash of the root's directory
	name    uint64 // a hash of the file's name, without its directory and endings
	inode   uint64

	offset, hash  uint64 // of a record
	delivered, of uint64 // of that record's events

	// For finding the place again in a file that the agent has rewritten: the
	// mark of the first record that was read, and a hash of all marks since.
	first, chain uint64
}

const cursorPrefix = "1."

func (c *Cursor) fields() [10]*uint64 {
	return [...]*uint64{&c.session, &c.root, &c.name, &c.inode, &c.offset, &c.hash, &c.delivered, &c.of, &c.first, &c.chain}
}

// String returns the cursor as users store it.
func (c Cursor) String() string {
	data := make([]byte, 0, 104)
	for _, field := range c.fields() {
		data = binary.AppendUvarint(data, *field)
	}
	data = binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
	return string(base64.RawURLEncoding.AppendEncode(append(make([]byte, 0, 144), cursorPrefix...), data))
}

// ParseCursor reads a cursor. Its errors say what the text is, and never quote it.
func ParseCursor(text string) (*Cursor, error) {
	text = strings.TrimSpace(text)
	encoded, current := strings.CutPrefix(text, cursorPrefix)
	if version, _, found := strings.Cut(text, "."); !current && found && version != "" && strings.Trim(version, "0123456789") == "" {
		return nil, errors.New("a cursor of a version that this release does not read")
	}
	data, _ := base64.RawURLEncoding.DecodeString(encoded)
	var c Cursor
	for _, field := range c.fields() {
		value, n := binary.Uvarint(data)
		*field, data = value, data[max(n, 0):]
	}
	// Writing it again checks the prefix, the length and the CRC at once.
	if c.String() != text || c.offset > math.MaxInt64/2 || c.delivered > c.of {
		return nil, errors.New("not a cursor, or not all of one")
	}
	return &c, nil
}

// IsOf reports whether the cursor belongs to a session.
func (c *Cursor) IsOf(provider, id string) bool { return c.session == hashSession(provider, id) }

// advance moves the cursor to the start of the next record.
func (c *Cursor) advance(r *record) {
	c.offset, c.hash, c.delivered, c.of = uint64(r.offset), r.hash, 0, uint64(len(r.events))
	// A header ahead of the first ID is the very thing that a rewrite changes.
	if c.first == 0 && r.named {
		c.first = r.mark
	}
	if c.first != 0 && r.mark != 0 {
		c.chain = hashPair(c.chain, r.mark)
	}
}

func hashPair(a, b uint64) uint64 {
	var pair [16]byte
	binary.BigEndian.PutUint64(pair[:], a)
	binary.BigEndian.PutUint64(pair[8:], b)
	return xxhash.Sum64(pair[:])
}

func hashSession(provider, id string) uint64 { return xxhash.Sum64String(provider+":"+id) >> 16 }

func hashRoot(dir string) uint64 { return xxhash.Sum64String(dir) >> 32 }

func hashName(entry string) uint64 { return xxhash.Sum64String(adapter.Stem(entry)) >> 16 }
