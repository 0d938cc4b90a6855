package search

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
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

// needle is a string of two or more bytes to look for. It searches by its rarest bytes,
// where bytes.Contains searches by the first, however common that is.
type needle struct {
	bytes []byte
	// rarest and secondRarest are indexes into bytes.
	rarest, secondRarest int
}

func newNeedle(text []byte) needle {
	const commonestFirst = `etaoinsr0lcd\1upm2hf3gb45y67w89vk`
	// A byte that is not in the list is rarer than any that is: the conversion turns its -1 into 255.
	rarity := func(i int) int { return int(uint8(strings.IndexByte(commonestFirst, text[i]))) }
	// Of equally rare bytes the later wins, since the first byte of a letter is shared by its whole script.
	order := make([]int, len(text))
	for i := range order {
		order[i] = len(text) - 1 - i
	}
	slices.SortStableFunc(order, func(a, b int) int { return rarity(b) - rarity(a) })
	return needle{bytes: text, rarest: order[0], secondRarest: order[1]}
}

// in reports whether text contains the needle.
func (n needle) in(text []byte) bool { return n.index(text) >= 0 }

// index returns where the needle first is in a text, or -1. It skips to the rarest byte for as long as that pays.
// Where the skips are short, it tests a block of 32 places at a time for the two rarest bytes instead.
func (n needle) index(whole []byte) int {
	const (
		block                = 32
		worthSkipping        = 256
		blocksAfterShortSkip = 64
	)
	first := ones * uint64(n.bytes[n.rarest])
	second := ones * uint64(n.bytes[n.secondRarest])
	text := whole
	for len(text) >= len(n.bytes)+block {
		skip := bytes.IndexByte(text[n.rarest:], n.bytes[n.rarest])
		if skip < 0 {
			return -1
		}
		text = text[skip:]
		blocks := 1
		if skip < worthSkipping {
			blocks = blocksAfterShortSkip
		}
		for ; blocks > 0 && len(text) >= len(n.bytes)+block; blocks-- {
			a := (*[block]byte)(text[n.rarest:])
			b := (*[block]byte)(text[n.secondRarest:])
			// The result of both has a high bit set if any of the eight places from i on has the two bytes.
			// Such a place is a zero byte in differ, and subtracting 1 from that borrows its high bit.
			both := func(i int) uint64 {
				differ := (binary.LittleEndian.Uint64(a[i:]) ^ first) | (binary.LittleEndian.Uint64(b[i:]) ^ second)
				return (differ - ones) &^ differ
			}
			promising := (both(0)|both(8)|both(16)|both(24))&highs != 0
			if promising && bytes.Contains(text[:len(n.bytes)+block], n.bytes) {
				return len(whole) - len(text) + bytes.Index(text, n.bytes)
			}
			text = text[block:]
		}
	}
	at := bytes.Index(text, n.bytes)
	if at < 0 {
		return -1
	}
	return len(whole) - len(text) + at
}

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
