package session

import (
	"slices"
	"strings"
)

const minShortID = 8

// Abbreviate gives each session the shortest suffix of its ID that, used as a
// reference, matches no other ID and does not look like a flag. It takes
// a suffix because UUIDv7s begin with the time, and so begin alike.
func Abbreviate(sessions []*Session) { AbbreviateBeside(sessions, nil) }

// AbbreviateBeside is Abbreviate with short IDs that also match none of some other sessions, which it leaves alone.
func AbbreviateBeside(sessions, others []*Session) {
	lengths := shortLengths(slices.Concat(sessions, others))
	for _, s := range sessions {
		start := max(0, len(s.ID)-lengths[Fold(s.ID)])
		s.ShortID = s.ID[start:]
	}
}

// shortLengths returns, by folded ID, the length of each short ID. It may exceed that of the ID itself.
func shortLengths(sessions []*Session) map[string]int {
	lengths := make(map[string]int, len(sessions))
	for _, s := range sessions {
		lengths[Fold(s.ID)] = 0
	}
	ids := make([]string, 0, len(lengths))
	for id := range lengths {
		ids = append(ids, id)
	}

	pending := ids
	for n := minShortID; len(pending) > 0; n++ {
		matches := countAbbreviations(ids, n)
		var undecided []string
		for _, id := range pending {
			if len(id) <= n || matches[id[len(id)-n:]] == 1 && id[len(id)-n] != '-' {
				lengths[id] = n
			} else {
				undecided = append(undecided, id)
			}
		}
		pending = undecided
	}
	return lengths
}

// countAbbreviations counts the IDs that each string of length n begins or ends.
func countAbbreviations(ids []string, n int) map[string]int {
	matches := make(map[string]int, 2*len(ids))
	for _, id := range ids {
		if len(id) < n {
			continue
		}
		prefix := id[:n]
		suffix := id[len(id)-n:]
		matches[suffix]++
		if prefix != suffix {
			matches[prefix]++
		}
	}
	return matches
}

// Fold returns the form in which IDs are compared.
func Fold(id string) string { return strings.ToLower(id) }
