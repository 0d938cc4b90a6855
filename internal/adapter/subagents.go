package adapter

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// Subagents says where the transcripts of a session's sub-agents are, and what names them.
type Subagents struct {
	// Files are globs that start at the directory of the parent's file, and lead through one of the parent's own.
	Files []string
	// Inline finds a sub-agent's ID in the record that starts it, where its records are in its parent's file.
	// Each of those has the ID at the same path.
	Inline *Value
	Side   string

	ID, Title []Source
	// Parent is read from the files that lie among the sessions, whose place does not say whose they are.
	Parent []Source
	// Link is what the parent's records call the sub-agent. Without sources, that is the stem of its file.
	Link []Source
}

// OwnDirectory splits one of the globs of a session's sub-agents after the directory that is named for the session.
func OwnDirectory(glob, path, id string) (dir, rest string) {
	end := strings.Index(glob, "}/") + 1
	values := strings.NewReplacer(stemPlaceholder, Stem(path), idPlaceholder, id)
	return filepath.Join(filepath.Dir(path), values.Replace(glob[:end])), glob[end+1:]
}

// OwnerOf returns the file of the session that a directory would be named after.
func OwnerOf(dir string) string { return dir + ".jsonl" }

// ForSubagents returns the adapter by which a sub-agent's transcript is read as a session is.
func (a *Adapter) ForSubagents() *Adapter {
	derived := *a
	derived.Files.Side = a.Subagents.Side
	derived.Files.SideFormat = ""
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
	hasOwnDirectory := func(glob string) bool {
		above, rest, isNamed := strings.Cut(glob, "}/")
		above, name := filepath.Split(above + "}")
		isPlain := !HasWildcard(above) && !strings.Contains(above+rest, "{")
		return isNamed && isPlain && (name == stemPlaceholder || name == idPlaceholder) && a.staysInHome(above)
	}
	endsInGlob := func(glob string) bool { return validGlob(strings.TrimLeft(glob, "./")) }
	setsAside := a.Files.Subagents != nil || a.Metadata.Subagent != nil
	findsAny := s.Files != nil || s.Parent != nil || s.Inline != nil
	namesAny := s.ID != nil || s.Title != nil || s.Link != nil || s.Side != ""
	side := sideFile{key: "subagents.side", name: s.Side}
	return cmp.Or(
		every(s.Files, endsInGlob, "subagents.files", notGlob),
		every(s.Files, hasOwnDirectory, "subagents.files", "does not lead through {stem}/ or {id}/ in the home"),
		s.Inline.check("subagents.inline"),
		require(s.Inline == nil || s.Files == nil && s.Parent == nil && s.ID == nil && s.Side == "",
			"subagents.inline", "does not go with files, parent, id or side"),
		require(s.Inline == nil || !slices.ContainsFunc(slices.Concat(s.Title, s.Link), readsOtherThanFirst),
			"subagents.inline", `lets a source read only in "first", which is the record that starts the sub-agent`),
		require(s.Parent == nil || setsAside, "subagents.parent", "needs files.subagents or metadata.subagent"),
		require(findsAny || !namesAny, "subagents", "needs files, parent or inline"),
		require(s.Side == "" || filepath.IsLocal(s.Side), side.key, "must stay inside the session's directory"),
		side.checkSources(s.ID, "subagents.id"),
		side.checkSources(s.Title, "subagents.title"),
		side.checkSources(s.Parent, "subagents.parent"),
		side.checkSources(s.Link, "subagents.link"),
	)
}

func readsOtherThanFirst(source Source) bool { return source.In != First }
