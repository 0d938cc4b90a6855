package search

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	ones  = 0x0101010101010101
	highs = 0x80 * ones
)

// needle is some bytes to look for, two or more. bytes.Contains goes by the first, however common that is.
type needle struct {
	bytes        []byte
	rarest, next int // indexes
}

func newNeedle(text []byte) needle {
	const commonestFirst = `etaoinsr0lcd\1upm2hf3gb45y67w89vk` // any other byte is rarer still
	order := make([]int, len(text))
	for i := range order {
		order[i] = len(text) - 1 - i // the later first, as a letter's first byte is shared by its whole script
	}
	rarity := func(i int) int { return int(uint8(strings.IndexByte(commonestFirst, text[i]))) }
	slices.SortStableFunc(order, func(a, b int) int { return rarity(b) - rarity(a) })
	return needle{text, order[0], order[1]}
}

// in skips to the rarest byte for as long as that pays, and then tries 32 places at a time for the two rarest.
func (n needle) in(text []byte) bool {
	const block, worthSkipping = 32, 256
	first, second := ones*uint64(n.bytes[n.rarest]), ones*uint64(n.bytes[n.next])
	for len(text) >= len(n.bytes)+block {
		skip := bytes.IndexByte(text[n.rarest:], n.bytes[n.rarest])
		if skip < 0 {
			return false
		}
		text = text[skip:]
		blocks := 1
		if skip < worthSkipping {
			blocks = 64
		}
		for ; blocks > 0 && len(text) >= len(n.bytes)+block; blocks, text = blocks-1, text[block:] {
			a, b := (*[block]byte)(text[n.rarest:]), (*[block]byte)(text[n.next:])
			both := func(i int) uint64 { // has a high bit set if a byte of each is the one
				differ := (binary.LittleEndian.Uint64(a[i:]) ^ first) | (binary.LittleEndian.Uint64(b[i:]) ^ second)
				return (differ - ones) &^ differ
			}
			if (both(0)|both(8)|both(16)|both(24))&highs != 0 && bytes.Contains(text[:len(n.bytes)+block], n.bytes) {
				return true
			}
		}
	}
	return bytes.Contains(text, n.bytes)
}

// fold appends text in a form in which letters that differ only in case are equal, as are some other bytes.
func fold(to, text []byte) []byte {
	const block, lower = 32, 0x20 * ones
	order := binary.LittleEndian
	for len(text) > 0 {
		from, done := len(to), 0
		to = slices.Grow(to, len(text))[:from+len(text)]
		for ; done+block <= len(text); done += block {
			in, out := (*[block]byte)(text[done:]), (*[block]byte)(to[from+done:])
			a, b, c, d := order.Uint64(in[:]), order.Uint64(in[8:]), order.Uint64(in[16:]), order.Uint64(in[24:])
			if (a|b|c|d)&highs != 0 {
				break
			}
			order.PutUint64(out[:], a|lower)
			order.PutUint64(out[8:], b|lower)
			order.PutUint64(out[16:], c|lower)
			order.PutUint64(out[24:], d|lower)
		}
		to, text = to[:from+done], text[done:]
		for end := max(len(text)-block, 0); len(text) > end; {
			r, size := utf8.DecodeRune(text)
			to, text = utf8.AppendRune(to, foldRune(r)), text[size:]
		}
	}
	return to
}

func foldRune(r rune) rune {
	least := r
	for other := unicode.SimpleFold(r); r >= utf8.RuneSelf && other != r; other = unicode.SimpleFold(other) {
		least = min(least, other)
	}
	if least < utf8.RuneSelf {
		return least | 0x20
	}
	return least
}
