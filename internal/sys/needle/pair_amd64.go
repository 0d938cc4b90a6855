package needle

// block is how many places skipToPair tests at a time.
const block = 64

// skipToPair returns a number of places at none of which firsts has first while seconds has second. It stops at such a
// pair, or where less than a block is left. The two slices have the same length.
//
//go:noescape
func skipToPair(firsts, seconds []byte, first, second byte) int
