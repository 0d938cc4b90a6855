package session

import (
	"cmp"
	"strings"
)

// Key is the identity of a session. An ID alone is none, since a copy has the same one.
type Key struct {
	// Machine is "" for this one, and so in every key that is stored.
	Machine string `json:"-"`
	Agent   string `json:"provider"`
	// Root is the directory of the root that the session is listed under.
	Root string `json:"root"`
	ID   string `json:"id"`
	// Path tells apart two files with one ID in one root. It is "" where the file is not known.
	Path string `json:"path"`
}

// Key returns the session's identity.
func (s *Session) Key() Key {
	return Key{Machine: s.Machine(), Agent: s.Agent, Root: s.Root().Dir, ID: s.ID, Path: s.Path}
}

// AnyFile returns the part of the key that is known before the session has a file, and that outlasts a move of it.
func (k Key) AnyFile() Key {
	k.Path = ""
	return k
}

// AnyRoot returns the part of the key that is the same under each of the roots that reach the file.
func (k Key) AnyRoot() Key {
	k.Root = ""
	return k
}

// Compare orders keys in a way that owes nothing to time or place.
func (k Key) Compare(other Key) int {
	return cmp.Or(
		strings.Compare(k.Machine, other.Machine),
		strings.Compare(k.Agent, other.Agent),
		strings.Compare(k.Root, other.Root),
		strings.Compare(k.ID, other.ID),
		strings.Compare(k.Path, other.Path),
	)
}

// ValidID reports whether id can serve as a reference, in which "/" marks a
// path and ":" an agent. IDs are otherwise opaque.
func ValidID(id string) bool {
	const maxLength = 128
	isForbidden := func(r rune) bool { return r <= ' ' || r > '~' || r == '/' || r == ':' }
	return id != "" && len(id) <= maxLength && !strings.ContainsFunc(id, isForbidden)
}

// IfValidID returns an ID, or "" if it is not valid.
func IfValidID(id string) string {
	if ValidID(id) {
		return id
	}
	return ""
}
