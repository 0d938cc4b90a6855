package adapter

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// Files says which files below a home are sessions.
type Files struct {
	Sessions  []string
	Archived  []string
	Subagents []string

	// NamedByDirectory says that each session has a directory of its own, whose name stands in for the file's.
	NamedByDirectory bool    `toml:"named_by_directory"`
	IDInName         Pattern `toml:"id_in_name"`
	NameMustAgree    bool    `toml:"name_must_agree"`

	Side       string
	SideFormat SideFormat `toml:"side_format"`
	// Document is the key of the list of records in a file that ends in ".json", and is one object.
	Document string
}

// SideFormat is the language of a side file. Without one, that is JSON.
type SideFormat string

// A side file is in one of these formats.
const (
	JSON      SideFormat = "json"
	YAML      SideFormat = "yaml"
	PlainText SideFormat = "text"
)

// TextPath is the path at which a source finds the content of a side file of plain text.
const TextPath = "text"

// Name returns what tells a session's file from the others, and stays the same when the file is moved or converted.
func (f *Files) Name(path string) string {
	switch {
	case f.NamedByDirectory:
		return filepath.Base(filepath.Dir(path))
	case f.IsDocument(path):
		return Stem(LinesFormOf(path))
	}
	return Stem(path)
}

// IsDocument reports whether a file is one JSON object, and not JSON Lines.
func (f *Files) IsDocument(path string) bool {
	return f.Document != "" && strings.HasSuffix(path, documentEnding)
}

// ProposedID returns the ID that a file's name claims, or "".
func (f *Files) ProposedID(path string) string {
	if !f.IDInName.IsSet() {
		return ""
	}
	if match := f.IDInName.compiled().FindStringSubmatch(f.Name(path)); match != nil {
		return match[1]
	}
	return ""
}

// SidePath returns where a session's side file would be, or "" if the agent has none.
func (f *Files) SidePath(path string) string {
	if f.Side == "" {
		return ""
	}
	return filepath.Join(filepath.Dir(path), strings.ReplaceAll(f.Side, stemPlaceholder, Stem(path)))
}

// These stand for the stem of a session's file, and for the session's ID.
const (
	stemPlaceholder = "{stem}"
	idPlaceholder   = "{id}"
)

func (a *Adapter) checkFiles() *fault {
	f := &a.Files
	hasOwnDirectory := func(glob string) bool { return HasWildcard(filepath.Base(filepath.Dir(glob))) }
	found := cmp.Or(
		require(len(f.Sessions) > 0, "files.sessions", "is missing"),
		every(f.Sessions, validGlob, "files.sessions", notGlob),
		every(f.Archived, validGlob, "files.archived", notGlob),
		every(f.Subagents, validGlob, "files.subagents", notGlob),
		require(!f.IDInName.IsSet() || f.IDInName.compiled().NumSubexp() == 1,
			"files.id_in_name", "must have exactly one group"),
		require(f.IDInName.IsSet() || !f.NameMustAgree, "files.name_must_agree", "needs files.id_in_name"),
		require(a.staysInHome(f.Side), "files.side", "must stay inside the home"),
		require(slices.Contains([]SideFormat{"", JSON, YAML, PlainText}, f.SideFormat),
			"files.side_format", "must be json, yaml or text"),
		require(f.SideFormat == "" || f.Side != "", "files.side_format", "needs files.side"),
		checkPath(cmp.Or(f.Document, "unset"), "files.document"),
		require(!strings.Contains(f.Document, "."), "files.document", "must be one key"),
	)
	if f.NamedByDirectory {
		const reason = "gives a session no directory of its own, as files.named_by_directory says"
		found = cmp.Or(found, every(f.Sessions, hasOwnDirectory, "files.sessions", reason))
	}
	return found
}

// staysInHome reports whether a path that starts at any session's directory leads to a place in the home.
func (a *Adapter) staysInHome(relative string) bool {
	globs := slices.Concat(a.Files.Sessions, a.Files.Archived)
	if a.Home.SessionDirEnv != "" {
		globs = append(globs, "*.jsonl")
	}
	leaves := func(glob string) bool { return !filepath.IsLocal(filepath.Join(filepath.Dir(glob), relative)) }
	return !filepath.IsAbs(relative) && !slices.ContainsFunc(globs, leaves)
}

// sideFile is the key that names a side file, its value, and the file's format.
type sideFile struct {
	key, name string
	format    SideFormat
}

func (f *Files) side() sideFile {
	return sideFile{key: "files.side", name: f.Side, format: f.SideFormat}
}
