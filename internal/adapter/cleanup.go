package adapter

import (
	"cmp"
	"path/filepath"
	"strings"
)

// Cleanup says that the agent deletes a session some days after it has last changed.
type Cleanup struct {
	// Days is the period that holds unless a file sets another.
	Days int
	// Setting is the path of the number of days in a JSON file of settings.
	Setting string
	// HasUnit says that the setting is a string such as "30d" instead, in hours, days, weeks or months of 30 days.
	HasUnit bool `toml:"has_unit"`
	// Switch is the path of a setting that turns the clean-up off if it is false.
	Switch string
	// OtherLimit is the path of a setting with which the agent deletes sessions whatever their age.
	OtherLimit string `toml:"other_limit"`
	// AllowsComments says that the agent passes over comments in its settings.
	AllowsComments bool `toml:"allows_comments"`
	// FromUpdated says that the period begins at the time in the records, and not at the file's.
	FromUpdated bool `toml:"from_updated"`
	// Files are globs for those files, of which a later one overrides an earlier one. Each is absolute or relative
	// to the home. The first is the user's own, and has no wildcard.
	Files []string
	// DefaultFiles are those that even the user's own overrides. They are named as Files are, but with no wildcard.
	DefaultFiles []string `toml:"default_files"`
	// ProjectFiles are relative to a project. A later one overrides an earlier one, and they all override only the
	// first of Files. What they set holds for the whole home, whenever the agent runs in that project.
	ProjectFiles []string `toml:"project_files"`
	// PerProject says that what a project sets holds only for the sessions of that directory instead.
	PerProject bool `toml:"per_project"`
	// SparedPattern matches the values of Metadata.StartedBy whose sessions are not deleted.
	SparedPattern Pattern `toml:"spared_pattern"`
}

// Spares reports whether the clean-up passes over the sessions that something has started. The receiver may be nil.
func (c *Cleanup) Spares(startedBy string) bool {
	return c != nil && c.SparedPattern.Matches(startedBy)
}

func (a *Adapter) checkCleanup() *fault {
	c := a.Cleanup
	if c == nil {
		return nil
	}
	isGlob := func(glob string) bool {
		return validGlob(strings.TrimPrefix(glob, "/")) && !HasWildcard(filepath.Dir(glob))
	}
	isPlain := func(path string) bool { return isGlob(path) && !HasWildcard(path) }
	return cmp.Or(
		require(c.Days > 0, "cleanup.days", "must be 1 or more"),
		checkPath(c.Setting, "cleanup.setting"),
		checkPath(cmp.Or(c.Switch, "unset"), "cleanup.switch"),
		checkPath(cmp.Or(c.OtherLimit, "unset"), "cleanup.other_limit"),
		require(!c.PerProject || c.ProjectFiles != nil, "cleanup.per_project", "needs cleanup.project_files"),
		require(!c.FromUpdated || a.Metadata.Updated != nil, "cleanup.from_updated", "needs metadata.updated"),
		require(len(c.Files) > 0 && !HasWildcard(c.Files[0]), "cleanup.files", "must start with one file's name"),
		every(c.Files, isGlob, "cleanup.files",
			"is not a path that is absolute or inside the home, with wildcards only in its last part"),
		every(c.DefaultFiles, isPlain, "cleanup.default_files", "is not a path that is absolute or inside the home"),
		every(c.ProjectFiles, filepath.IsLocal, "cleanup.project_files", "is not a path inside the project"),
		require(!c.SparedPattern.IsSet() || a.Metadata.StartedBy != nil,
			"cleanup.spared_pattern", "needs metadata.started_by"),
	)
}

// HasWildcard reports whether a glob is more than a plain path.
func HasWildcard(glob string) bool { return strings.ContainsAny(glob, `*?[\`) }
