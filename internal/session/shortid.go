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
	idsOf := func(sessions []*Session) []string {
		ids := make([]string, len(sessions))
		for i, s := range sessions {
			ids[i] = s.ID
		}
		return ids
	}
	shortIDs := ShortIDs(idsOf(sessions), idsOf(others))
	for _, s := range sessions {
		s.ShortID = shortIDs[s.ID]
	}
}

// ShortIDs returns the short form of each of some IDs, which matches no other of them and none of some others.
func ShortIDs(ids, others []string) map[string]string {
	shortIDs := make(map[string]string, len(ids))
	if len(ids) == 0 {
		return shortIDs
	}
	distinct := make(map[string]bool, len(ids)+len(others))
	for _, id := range slices.Concat(ids, others) {
		distinct[Fold(id)] = true
	}
	pending := ids
	for n := minShortID; len(pending) > 0; n++ {
		matches := countAbbreviations(distinct, n)
		var undecided []string
		for _, id := range pending {
			start := max(len(id)-n, 0)
			if start == 0 || matches[Fold(id[start:])] == 1 && id[start] != '-' {
				shortIDs[id] = id[start:]
			} else {
				undecided = append(undecided, id)
			}
		}
		pending = undecided
	}
	return shortIDs
}

// countAbbreviations counts the IDs that each string of length n begins or ends.
func countAbbreviations(ids map[string]bool, n int) map[string]int {
	matches := make(map[string]int, 2*len(ids))
	for id := range ids {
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
