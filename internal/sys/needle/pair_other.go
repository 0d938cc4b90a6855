//go:build !amd64

package needle

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// block is how many places skipToPair tests at a time.
const block = 8

// These constants let one operation work on all eight bytes of a uint64.
const (
	// ones has a 1 in each byte, so multiplying a byte by it repeats that byte.
	ones = 0x0101010101010101
	// highs has the high bit of each byte.
	highs = 0x80 * ones
)

// skipToPair returns a number of places at none of which firsts has first while seconds has second. It stops at such a
// pair, or where less than a block is left. The two slices have the same length.
func skipToPair(firsts, seconds []byte, first, second byte) (at int) {
	// IndexByte is the fastest way over a long stretch, but to start it for each short one costs more.
	const stretch = 256 * block
	for len(firsts)-at >= block {
		skip := bytes.IndexByte(firsts[at:], first)
		if skip < 0 {
			return len(firsts)
		}
		at += skip
		for last := min(at+stretch, len(firsts)-block); at <= last; at += block {
			differ := binary.LittleEndian.Uint64(firsts[at:]) ^ ones*uint64(first)
			differ |= binary.LittleEndian.Uint64(seconds[at:]) ^ ones*uint64(second)
			// A place with the pair is a zero byte in differ, and subtracting 1 from that borrows its high bit.
			pairs := (differ - ones) &^ differ & highs
			if pairs != 0 {
				return at + bits.TrailingZeros64(pairs)/8
			}
		}
	}
	return at
}
