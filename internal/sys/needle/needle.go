// Package needle finds a string in a long text. It searches by the string's two rarest bytes, where bytes.Index
// searches by the first, and is several times slower if that is a common letter or a quote.
package needle

import (
	"bytes"
	"strings"
)

// Needle is a string to look for.
type Needle struct {
	bytes []byte
	// rarest and secondRarest are indexes into bytes.
	rarest, secondRarest int
}

// New returns the needle for a string, which must not change afterwards.
func New(text []byte) Needle {
	const commonestFirst = ` "etaoinsr0lcd\1upm2hf3gb45y67w89vk`
	// A byte that is not in the list is rarer than any that is: the conversion turns its -1 into 255.
	rarity := func(i int) uint8 { return uint8(strings.IndexByte(commonestFirst, text[i])) }
	n := Needle{bytes: text}
	// Of equally rare bytes the later wins, since the first byte of a letter is shared by its whole script.
	for i := 1; i < len(text); i++ {
		switch {
		case rarity(i) >= rarity(n.rarest):
			n.secondRarest = n.rarest
			n.rarest = i
		case n.secondRarest == n.rarest || rarity(i) >= rarity(n.secondRarest):
			n.secondRarest = i
		}
	}
	return n
}

// Len returns the needle's length in bytes.
func (n Needle) Len() int { return len(n.bytes) }

// In reports whether a text contains the needle.
func (n Needle) In(text []byte) bool { return n.Index(text) >= 0 }

// Index returns where the needle first is in a text, or -1.
func (n Needle) Index(text []byte) int {
	at := 0
	places := len(text) - len(n.bytes) + 1
	for misses := 0; len(n.bytes) > 0 && places-at >= block && !isCrowded(misses, at); misses++ {
		firsts := text[at+n.rarest : places+n.rarest]
		seconds := text[at+n.secondRarest : places+n.secondRarest]
		at += skipToPair(firsts, seconds, n.bytes[n.rarest], n.bytes[n.secondRarest])
		if bytes.HasPrefix(text[at:], n.bytes) {
			return at
		}
		at = min(at+1, places)
	}
	inRest := bytes.Index(text[at:], n.bytes)
	if inRest < 0 {
		return -1
	}
	return at + inRest
}

// isCrowded reports whether the two bytes have come so often in vain that bytes.Index, which is linear, does better.
func isCrowded(misses, searched int) bool { return misses > 8+searched/32 }
