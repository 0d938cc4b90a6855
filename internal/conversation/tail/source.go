package tail

import (
	"cmp"
	"slices"

	"github.com/cespare/xxhash/v2"

	"ompkit/internal/adapter"
	"ompkit/internal/adapter/jq"
	"ompkit/internal/sys/jsonl"
)

// Source is one session, and all that a tail may know of its surroundings.
type Source struct {
	Adapter *adapter.Adapter
	Program *jq.Program

	jq.Session
	// FileID is the ID that the file gives. It is the session's own, unless that is a sub-agent in its parent's file.
	FileID string
	// Entry is the name of the session's current file.
	Entry string
	// Roots are the directories of the roots that reach the session.
	Roots []string
	// Twins are the files of other sessions with the same ID, which are never this one's successors.
	Twins []string

	// Survey returns the trusted files to which the session could have gone, and their directories.
	Survey func() (entries, dirs []string)
	// Admit returns the canonical form of a name, unless that is untrusted.
	Admit func(entry string) (string, error)
	// SubagentID returns the ID of the session's sub-agent that has a link, or "".
	SubagentID func(link string) string
	// Generation orders the files that continue one session. It is nil if the agent makes none.
	Generation func(entry string) string
}

// matching returns the entries for which keep is true. If both a plain file and
// its compressed copy are among them, it returns only the plain one.
func matching(entries []string, keep func(entry string) bool) []string {
	var kept []string
	for _, entry := range entries {
		if keep(entry) {
			kept = append(kept, entry)
		}
	}
	return slices.DeleteFunc(slices.Clone(kept), func(entry string) bool {
		return slices.ContainsFunc(kept, func(other string) bool { return adapter.IsPlainFormOf(other, entry) })
	})
}

// sameName returns the files that an entry may have been moved to. The agents keep a file's name when they move it.
func (s *Source) sameName(entry string) []string {
	entries, _ := s.Survey()
	return matching(entries, func(other string) bool {
		return s.Adapter.Files.Name(other) == s.Adapter.Files.Name(entry) && !slices.Contains(s.Twins, other)
	})
}

// hashName returns the hash of a file's name for a cursor.
func (s *Source) hashName(entry string) uint64 {
	return xxhash.Sum64String(s.Adapter.Files.Name(entry)) >> 16
}

// isOwn reports whether a record is the session's, where its file also has those of its sub-agents or its parent.
func (s *Source) isOwn(record []byte) bool {
	inline := s.Adapter.Subagents.Inline
	if inline == nil {
		return true
	}
	return cmp.Or(jsonl.Get(record, inline.Path).Str, s.FileID) == s.ID
}

func (s *Source) generation(entry string) string {
	if s.Generation == nil {
		return ""
	}
	return s.Generation(entry)
}

// fileID returns the ID by which another file names this one as its base.
func (s *Source) fileID(entry string) string {
	return cmp.Or(s.generation(entry), s.Adapter.Files.ProposedID(entry))
}
