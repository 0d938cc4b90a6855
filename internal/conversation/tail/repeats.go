package tail

import (
	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"ompkit/internal/sys/jsonl"
)

// nearRepeats is how far back a reading of the last events looks for the records that they may repeat.
// Such a reading must not take longer for a longer file.
const nearRepeats = 2 << 20

// repeats knows which records of a file have the ID of an earlier one. A cursor holds none of
// this. A reading that begins in the middle of the file looks through the part before it instead.
type repeats struct {
	// path is where a record has its ID, or "" if the adapter names none.
	path string
	// firstAt maps the hash of each ID to the offset of the first record with it, of those from known on.
	firstAt map[uint64]int64
	known   int64
	// settled is the offset up to which firstAt is taken as it is, even though the start of the file is not known.
	settled int64
}

func newRepeats(path string, from int64) *repeats {
	return &repeats{path: path, firstAt: map[uint64]int64{}, known: from}
}

// recordID returns the hash of the ID at a path in a record, or 0 if there is none.
func recordID(path string, record []byte) uint64 {
	if path == "" {
		return 0
	}
	id := gjson.GetBytes(record, path).String()
	if id == "" {
		return 0
	}
	return xxhash.Sum64String(id)
}

// note takes in the ID of the record at an offset, and reports whether an earlier record is known to have it.
func (r *repeats) note(id uint64, offset int64) (repeated bool) {
	if id == 0 {
		return false
	}
	first, seen := r.firstAt[id]
	if seen && first <= offset {
		return first < offset
	}
	r.firstAt[id] = offset
	return false
}

// isRepeat takes in the next record of a file, and reports whether it repeats an earlier one.
func (r *repeats) isRepeat(f *file, next *record) (bool, error) {
	if next.id != 0 && len(next.events) > 0 && next.offset >= r.settled {
		if err := r.learn(f, 0); err != nil {
			return false, err
		}
	}
	return r.note(next.id, next.offset), nil
}

// learn takes in the records of a file from about an offset on, as far as they are not known yet.
func (r *repeats) learn(f *file, from int64) error {
	if r.path == "" || from >= r.known {
		return nil
	}
	lines, found, err := newFramerWithin(f, from, r.known)
	if !found {
		return err
	}
	start := lines.offset
	lines.takesUnfinished = true // The known part may begin in the middle of a line.
	for {
		frames, err := lines.next(r.known)
		if err != nil {
			return err
		}
		if len(frames) == 0 {
			r.known = start
			return nil
		}
		for _, next := range frames {
			// A torn record must not count, since the agent may write it again whole.
			if id := recordID(r.path, next.bytes); id != 0 && jsonl.Valid(next.bytes) {
				r.note(id, next.offset)
			}
		}
	}
}
