package search

import (
	"encoding/binary"
	"slices"
	"unicode"
	"unicode/utf8"
)

// These constants let one operation work on all eight bytes of a uint64.
const (
	// ones has a 1 in each byte, so multiplying a byte by it repeats that byte.
	ones = 0x0101010101010101
	// highs has the high bit of each byte.
	highs = 0x80 * ones
)

// fold appends text in a form in which letters that differ only in case are equal, as are some other bytes.
// No part of it gets longer, so if the whole keeps its length then each byte keeps its place.
func fold(to, text []byte) []byte {
	const (
		block = 32
		lower = 0x20 * ones // This is the bit that makes an ASCII letter lowercase.
	)
	order := binary.LittleEndian
	for len(text) > 0 {
		// Blocks that are all ASCII are folded eight bytes at a time.
		from := len(to)
		done := 0
		to = slices.Grow(to, len(text))[:from+len(text)]
		for ; done+block <= len(text); done += block {
			in := (*[block]byte)(text[done:])
			out := (*[block]byte)(to[from+done:])
			a, b, c, d := order.Uint64(in[:]), order.Uint64(in[8:]), order.Uint64(in[16:]), order.Uint64(in[24:])
			if (a|b|c|d)&highs != 0 {
				break
			}
			order.PutUint64(out[:], a|lower)
			order.PutUint64(out[8:], b|lower)
			order.PutUint64(out[16:], c|lower)
			order.PutUint64(out[24:], d|lower)
		}
		to = to[:from+done]
		text = text[done:]
		// The next block is short or is not all ASCII, so it is folded a rune at a time.
		for end := max(len(text)-block, 0); len(text) > end; {
			r, size := utf8.DecodeRune(text)
			if r == utf8.RuneError {
				to = append(to, text[:size]...)
			} else {
				to = utf8.AppendRune(to, foldRune(r))
			}
			text = text[size:]
		}
	}
	return to
}

// foldRune returns the one rune that stands for r in all its cases. Any ASCII result has the
// lowercase bit set, whether or not it is a letter, so that it agrees with fold's fast path.
func foldRune(r rune) rune {
	least := r
	if r >= utf8.RuneSelf {
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			least = min(least, other)
		}
	}
	if least < utf8.RuneSelf {
		return least | 0x20
	}
	return least
}
