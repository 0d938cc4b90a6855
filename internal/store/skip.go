package store

import "ompkit/internal/roots"

// Skip is a file or directory in a root that gave no session.
type Skip struct {
	Root   *roots.Root
	Path   string
	Reason string
	Kind   SkipKind
	// Archived says that a sub-agent's transcript lies in the archive.
	Archived bool
}

// SkipKind says whether something is wrong with a file, or it is left out on purpose.
type SkipKind int

// The first five kinds are faults, and the others are left out on purpose.
const (
	Unreadable SkipKind = iota // The file is there, and cannot be opened or read.
	Unlisted                   // The directory is there, and which sessions it holds is not known.
	Unqueried                  // The database is there, and which of its agent's sessions it holds is not known.
	Damaged                    // Its records name no session, or the wrong one.
	Unusable                   // It is missing, or is no regular file.
	Foreign                    // Another agent wrote it.
	Subagent                   // It is a sub-agent's.
	Untrusted                  // It may not be opened.
	Empty                      // It has no conversation.
)

// reasonsOnPurpose has the kinds that are no fault.
var reasonsOnPurpose = map[SkipKind]string{
	Foreign:   "written by another agent",
	Subagent:  "a sub-agent's transcript",
	Untrusted: roots.NotResumable,
	Empty:     "no conversation, so its agent would not resume it",
}

// IsFault reports whether something is wrong with the file.
func (s Skip) IsFault() bool { return reasonsOnPurpose[s.Kind] == "" }

// HidesAny reports whether a session of any name could be in what was skipped.
func (s Skip) HidesAny() bool { return s.Kind == Unlisted || s.Kind == Unqueried }

// LeftOut returns the skip of a file that is left out on purpose.
func LeftOut(root *roots.Root, path string, kind SkipKind) Skip {
	return Skip{Root: root, Path: path, Reason: reasonsOnPurpose[kind], Kind: kind}
}
