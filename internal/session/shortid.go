package session

import "strings"

const minShortID = 8

// Abbreviate gives each session the shortest suffix of its ID that, used as a
// reference, matches no other ID and does not look like a flag. A suffix,
// because UUIDv7s begin with the time.
func Abbreviate(sessions []*Session) {
	lengths := make(map[string]int, len(sessions)) // by folded ID
	for _, s := range sessions {
		lengths[Fold(s.ID)] = 0
	}
	ids := make([]string, 0, len(lengths))
	for id := range lengths {
		ids = append(ids, id)
	}

	for n, pending := minShortID, ids; len(pending) > 0; n++ {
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
	for _, s := range sessions {
		s.ShortID = s.ID[max(0, len(s.ID)-lengths[Fold(s.ID)]):]
	}
}

// countAbbreviations counts the IDs that each string of length n begins or ends.
func countAbbreviations(ids []string, n int) map[string]int {
	matches := make(map[string]int, 2*len(ids))
	for _, id := range ids {
		if len(id) < n {
			continue
		}
		prefix, suffix := id[:n], id[len(id)-n:]
		matches[suffix]++
		if prefix != suffix {
			matches[prefix]++
		}
	}
	return matches
}

// Fold returns the form in which IDs are compared.
func Fold(id string) string { return strings.ToLower(id) }
