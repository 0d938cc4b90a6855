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
	for i, shortID := range ShortIDs(idsOf(sessions), idsOf(others)) {
		sessions[i].ShortID = shortID
	}
}

// ShortIDs returns the short form of each of some IDs, which matches no other of them and none of some others.
func ShortIDs(ids, others []string) []string {
	if len(ids) == 0 {
		return nil
	}
	folded := slices.Concat(ids, others)
	for i, id := range folded {
		folded[i] = Fold(id)
	}
	shortIDs := make([]string, len(ids))
	isDecided := func(id, shortID string) bool { return id == "" || shortID != "" }
	for n := minShortID; !slices.EqualFunc(ids, shortIDs, isDecided); n++ {
		isShared := sharedAbbreviations(folded, n)
		for i, id := range ids {
			start := max(len(id)-n, 0)
			if shortIDs[i] == "" && (start == 0 || !isShared[folded[i][start:]] && id[start] != '-') {
				shortIDs[i] = id[start:]
			}
		}
	}
	return shortIDs
}

// sharedAbbreviations returns the strings of length n that end one of some IDs, and begin or end another.
func sharedAbbreviations(ids []string, n int) map[string]bool {
	isShared := map[string]bool{}
	ending := make(map[string]string, len(ids))
	for _, id := range ids {
		suffix := id[max(len(id)-n, 0):]
		if other, isTaken := ending[suffix]; isTaken && other != id {
			isShared[suffix] = true
		}
		ending[suffix] = id
	}
	for _, id := range ids {
		prefix := id[:min(len(id), n)]
		if other, isTaken := ending[prefix]; isTaken && other != id {
			isShared[prefix] = true
		}
	}
	return isShared
}

// Fold returns the form in which IDs are compared.
func Fold(id string) string { return strings.ToLower(id) }
