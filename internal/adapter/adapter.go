// Package adapter loads the Markdown documents that describe each agent's
// files. docs/adapters.md is the reference for the types here.
package adapter

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"ompkit/internal/session"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/tomldoc"
)

// Adapter is what the fenced blocks of one document say.
type Adapter struct {
	// Name is the provider's name, which comes from the document's file name.
	Name    string `toml:"-"`
	Path    string `toml:"-"`
	Builtin bool   `toml:"-"`
	// Digest is a hash of the document, by which a cache tells that the adapter has changed.
	Digest uint64 `toml:"-"`
	// Text returns the TOML itself.
	Text func() string `toml:"-"`
	// Program and Examples are left as text, so that only what reads a conversation links jq.
	Program, Examples func() Code `toml:"-"`

	Version    int
	Command    string
	Home       Home
	Files      Files
	Database   *Database
	Metadata   Metadata
	TitleIndex *TitleIndex `toml:"title_index"`
	Subagents  Subagents
	Cleanup    *Cleanup
	Running    *Running
	State      State
	Arguments  Arguments
	Resume     Resume
	Recipe     Recipe
	Launch     *Launch
	Dials      Dials
	Tail       Changes
	// Search is nil unless a record can be ruled out of a search by its bytes.
	Search *Search
}

// HasSessions reports whether the adapter says where its agent keeps sessions. One that does not can only launch it.
func (a *Adapter) HasSessions() bool { return a.Files.Sessions != nil || a.Database != nil }

// Errorf returns the error for the value at a dotted key, with the document's name and the line.
func (a *Adapter) Errorf(key, reason string) error {
	doc := tomldoc.Document{Path: a.Path, Text: a.Text()}
	return doc.Errorf(strings.Split(key, "."), "%s %s", key, reason)
}

// Metadata is the allowlist of what may be read. In each list, the first source with a value wins.
type Metadata struct {
	ID, Title, Created, Updated []Source
	session.Recorded[[]Source]

	// StartedBy names what started the session, and HeadlessPattern matches the names of scripts and SDKs.
	StartedBy       []Source `toml:"started_by"`
	HeadlessPattern Pattern  `toml:"headless_pattern"`

	// Conversation has a value in each file that the agent can resume. Without sources, every file is one.
	Conversation []Source

	Subagent []Source
	// Foreign has a value only in a file that another agent wrote.
	Foreign            []Source
	PromptTitle        []Source `toml:"prompt_title"`
	PromptTitlePattern Pattern  `toml:"prompt_title_pattern"`
	// PromptInTitle matches the part of a title that is a prompt.
	PromptInTitle Pattern `toml:"prompt_in_title"`
}

// TitleIndex is a JSON Lines file in the home whose last line for an ID has its title.
type TitleIndex struct {
	File, ID, Title string
	// FirstPrompt is read only to be compared with the title, and Parent gives the ID of the
	// session that a fork has its title from.
	FirstPrompt []Source `toml:"first_prompt"`
	Parent      []Source
}

// Arguments says how the agent reads its command line.
type Arguments struct {
	arguments.Grammar
	// NoDoubleDash says that the agent has no "--", so that a prompt has to go ahead of the flags.
	NoDoubleDash bool `toml:"no_double_dash"`
	// Paths are the flags that take paths, which are relative to the directory that the agent runs in.
	Paths []string
}

// Resume says how to get back into a session.
type Resume struct {
	Args   []string
	ByPath []string `toml:"by_path"`
	// MisreadIDs matches the IDs that the agent would take for something else.
	MisreadIDs Pattern `toml:"misread_ids"`
	Unset      []string
	Conflicts  []string
	// OnlyNew are the flags that are refused on a resume, but not for a new session.
	OnlyNew []string `toml:"only_new"`
	// OwnDirectory says that the agent cannot carry a session on anywhere but in the directory that it recorded.
	OwnDirectory bool `toml:"own_directory"`
	// Forks are the flags with which the agent goes on in a copy.
	Forks []string
	// Fork are the arguments that go on in a copy, where those are not just Args with the first of Forks.
	Fork    []string
	Restore []string
	// Model is in the last record that has it, for an agent that would resume a session with another one.
	Model *Value
	// Routers matches the names that stand for no one model, but have the agent pick one for each turn.
	Routers Pattern
	// ModelCommand is the command with which a user changes the model inside the agent.
	ModelCommand *LoggedCommand `toml:"model_command"`
}

// LoggedCommand says how to find a command in a JSON array of all that was typed to an agent.
type LoggedCommand struct {
	// File is relative to the directory of a session's file.
	File string
	// ID, Text and Time are the paths in an entry of the session's ID, of what was typed, and of when.
	ID, Text, Time string
	Pattern        Pattern
}

func (c *LoggedCommand) check(key string) *fault {
	if c == nil {
		return nil
	}
	isWhole := c.File != "" && c.Pattern.IsSet()
	return cmp.Or(
		require(isWhole && !filepath.IsAbs(c.File), key, "needs a relative file and a pattern"),
		checkPath(c.ID, key+".id"),
		checkPath(c.Text, key+".text"),
		checkPath(c.Time, key+".time"),
	)
}

// Router returns the first of the dial's models that has the agent pick one for each turn, or "".
func (a *Adapter) Router() string {
	for _, model := range a.Dials.Model.Values {
		if a.Resume.Routers.IsSet() && a.Resume.Routers.Matches(model) {
			return model
		}
	}
	return ""
}

// Dials says how to choose what the agent runs with.
type Dials struct {
	Model, Thinking Option
	// Resume is what else a resume needs for a choice to take effect.
	Resume []string
	// OnlyNew says that the agent ignores a choice on a resume.
	OnlyNew bool `toml:"only_new"`
}

// Option is something that the agent takes as a flag's value. It has no flags if the agent does not.
type Option struct {
	// Flags are all recognised, and the first is the one that is passed.
	Flags []string
	// Prefix goes ahead of the value, for a flag that sets many things.
	Prefix string
	// Values are offered to the user, who may type any other.
	Values []string
}

// Changes says which files a tail can read, and which changes to them are the agent's own.
type Changes struct {
	Version       []Source
	KnownVersions []string `toml:"known_versions"`

	// RewritesKeep is the path of the ID that a record keeps when its file is replaced.
	RewritesKeep string `toml:"rewrites_keep"`
	// Rewinds says that the agent undoes turns by replacing the file with one that has only the records before them.
	Rewinds bool
	// RecordID is the path of an ID. A record that has an earlier one's is a repetition, and gives no events.
	RecordID string `toml:"record_id"`
	// Compresses says that a file may give way to a compressed copy, and that copy to a plain one.
	Compresses bool

	// Base and BaseLength are for a file that continues the first bytes of another.
	Base       []Source
	BaseLength []Source `toml:"base_length"`
}

// Knows reports whether a file with a version, which is "" if it has none, can be read.
func (c *Changes) Knows(version string) bool {
	return c.KnownVersions == nil || slices.Contains(c.KnownVersions, version)
}
