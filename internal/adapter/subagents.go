package adapter

import (
	"cmp"
	"strings"
)

// Subagents says where the transcripts of a session's sub-agents are, and what names them.
type Subagents struct {
	// Files are globs that start with OwnDirectory, and are relative to the directory of the parent's file.
	Files []string
	Side  string

	ID, Title []Source
	// Parent is read from the files that lie among the sessions, whose place does not say whose they are.
	Parent []Source
	// Link is what the parent's records call the sub-agent. Without sources, that is the stem of its file.
	Link []Source
}

// OwnDirectory stands for the directory that is named after a session's file.
const OwnDirectory = "{stem}/"

// OwnerOf returns the file of the session that a directory would be named after.
func OwnerOf(dir string) string { return dir + ".jsonl" }

// ForSubagents returns the adapter by which a sub-agent's transcript is read as a session is.
func (a *Adapter) ForSubagents() *Adapter {
	derived := *a
	derived.Files.Side = a.Subagents.Side
	derived.Files.NameMustAgree = false
	derived.TitleIndex = nil
	derived.Metadata = Metadata{
		ID:      a.Metadata.ID,
		Title:   a.Subagents.Title,
		Created: a.Metadata.Created,
		Updated: a.Metadata.Updated,
	}
	derived.Metadata.Cwd = a.Metadata.Cwd
	derived.Metadata.Branch = a.Metadata.Branch
	if a.Subagents.ID != nil {
		derived.Metadata.ID = a.Subagents.ID
	}
	return &derived
}

func (a *Adapter) checkSubagents() *fault {
	s := &a.Subagents
	inOwnDirectory := func(glob string) bool { return strings.HasPrefix(glob, OwnDirectory) }
	setsAside := a.Files.Subagents != nil || a.Metadata.Subagent != nil
	findsAny := s.Files != nil || s.Parent != nil
	namesAny := s.ID != nil || s.Title != nil || s.Link != nil || s.Side != ""
	side := sideFile{key: "subagents.side", name: s.Side}
	return cmp.Or(
		every(s.Files, validGlob, "subagents.files", notGlob),
		every(s.Files, inOwnDirectory, "subagents.files", "does not start with "+OwnDirectory),
		require(s.Parent == nil || setsAside, "subagents.parent", "needs files.subagents or metadata.subagent"),
		require(findsAny || !namesAny, "subagents", "needs files or parent"),
		side.check(),
		side.checkSources(s.ID, "subagents.id"),
		side.checkSources(s.Title, "subagents.title"),
		side.checkSources(s.Parent, "subagents.parent"),
		side.checkSources(s.Link, "subagents.link"),
	)
}
