package search

import (
	"bytes"
	"slices"
)

// formatDepth is how deep in a record its own keys and types lie. Those of a tool's input or result lie deeper.
const formatDepth = 2

// typeKeys lead up to the values that say what a record is.
var typeKeys = [][]byte{[]byte(`"type":`), []byte(`"subtype":`)}

// formatFinder tells the words of the format from all others in some whole lines of JSON.
// It must be asked about places in order, and so reads each line at most once.
type formatFinder struct {
	lines []byte
	// depth is the number of brackets that are open at the offset at, which is outside any string.
	at, depth int
}

// has reports whether a place is in a key, or in a type, of a record's outer levels.
func (f *formatFinder) has(place int) bool {
	opening, closing := place, place
	for opening >= 0 && isInName(f.lines[opening]) {
		opening--
	}
	for closing < len(f.lines) && isInName(f.lines[closing]) {
		closing++
	}
	if opening < 1 || closing+1 >= len(f.lines) {
		return false
	}
	isWholeString := f.lines[opening] == '"' && f.lines[opening-1] != '\\' && f.lines[closing] == '"'
	isKey := f.lines[closing+1] == ':'
	isType := slices.ContainsFunc(typeKeys, func(key []byte) bool { return bytes.HasSuffix(f.lines[:opening], key) })
	return isWholeString && (isKey || isType) && f.depthAt(opening) <= formatDepth
}

func isInName(b byte) bool {
	const lower = 0x20
	return 'a' <= b|lower && b|lower <= 'z' || '0' <= b && b <= '9' || b == '_' || b == '-' || b == '.'
}

// depthAt returns how many brackets are open at an offset that is outside any string.
func (f *formatFinder) depthAt(offset int) int {
	newline := bytes.LastIndexByte(f.lines[min(f.at, offset):offset], '\n')
	if newline >= 0 {
		f.at += newline
		f.depth = 0
	}
	for ; f.at < offset; f.at++ {
		switch f.lines[f.at] {
		case '{', '[':
			f.depth++
		case '}', ']':
			f.depth--
		case '"':
			f.skipString(offset)
		}
	}
	return f.depth
}

// skipString moves from a string's opening quote to its closing one, but no further than a limit.
func (f *formatFinder) skipString(limit int) {
	for f.at++; f.at < limit && f.lines[f.at] != '"'; f.at++ {
		if f.lines[f.at] == '\\' {
			f.at++
		}
	}
}
