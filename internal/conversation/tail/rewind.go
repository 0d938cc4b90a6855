package tail

import (
	"github.com/cespare/xxhash/v2"

	"ompkit/internal/store/logfile"
)

// afterRewind returns a cursor's place in a file that a rewind has put in the place of the cursor's own.
//
// Such a file begins with a part of the old one, and all that follows is later than any record of the old one.
// So if the cursor's record has gone, the place is behind the last record that is not later than the cursor.
func (t *Tail) afterRewind(f *file, at Cursor) (*Cursor, error) {
	if t.isInPlace(f, at) {
		return &at, nil
	}
	var found *Cursor
	for line, err := range newFramer(f, 0).upTo(f.Length) {
		if err != nil {
			return nil, err
		}
		// A later record may be ahead of the place too, as a fork's header is ahead of what it has copied.
		time := logfile.TimeOf(t.source.Adapter, line.bytes)
		if time <= 0 || time > int64(at.chain) {
			continue
		}
		// A rewind only takes records away, so a file that has other ones up to the cursor is another file.
		if line.offset >= int64(at.offset) {
			return nil, errLost
		}
		found = new(at)
		found.offset = uint64(line.offset)
		found.hash = xxhash.Sum64(line.bytes)
		found.delivered = found.total
	}
	if found == nil {
		return nil, errLost
	}
	return found, nil
}
