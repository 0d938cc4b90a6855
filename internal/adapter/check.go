package adapter

import (
	"cmp"
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// fault is what is wrong with the value at a dotted key.
type fault struct{ key, reason string }

var (
	variable    = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	flag        = regexp.MustCompile(`^--?\w[\w-]*$`)
	placeholder = regexp.MustCompile(`\{\w+\}`)
)

const notGlob = "is not a glob inside the home (** is not supported)"

// check returns the first fault in the adapter, or nil.
func (a *Adapter) check() *fault {
	return cmp.Or(
		require(a.Version != 0, "version", "is missing"),
		require(a.Command != "", "command", "is missing"),
		a.checkSessions(),
		a.Arguments.check(),
		a.Launch.check(),
		every(a.Dials.Model.Flags, flag.MatchString, "dials.model.flags", "is not a flag"),
		every(a.Dials.Thinking.Flags, flag.MatchString, "dials.thinking.flags", "is not a flag"),
		a.Dials.Model.check("dials.model"),
		a.Dials.Thinking.check("dials.thinking"),
	)
}

// checkSessions checks the tables about the agent's sessions, all of which an adapter that only launches leaves out.
func (a *Adapter) checkSessions() *fault {
	tables := Adapter{
		Home:       a.Home,
		Files:      a.Files,
		Database:   a.Database,
		Metadata:   a.Metadata,
		TitleIndex: a.TitleIndex,
		Subagents:  a.Subagents,
		Cleanup:    a.Cleanup,
		Running:    a.Running,
		State:      a.State,
		Resume:     a.Resume,
		Recipe:     a.Recipe,
		Tail:       a.Tail,
	}
	tables.Arguments.Paths = a.Arguments.Paths
	tables.Dials.Resume = a.Dials.Resume
	if a.Launch != nil && reflect.ValueOf(tables).IsZero() && strings.TrimSpace(a.Program().Text) == "" {
		return nil
	}
	return cmp.Or(
		a.Home.check(),
		a.checkStore(),
		require(a.Resume.Model == nil || a.Dials.Model.Flags != nil && a.Database == nil,
			"resume.model", "needs dials.model, and sessions that are files"),
		require(!a.Resume.Routers.IsSet() || a.Resume.Model != nil, "resume.routers", "needs resume.model"),
		require(!a.Resume.Routers.IsSet() || a.Router() != "", "resume.routers", "matches none of dials.model.values"),
		require(a.Resume.ModelCommand == nil || a.Resume.Routers.IsSet(),
			"resume.model_command", "needs resume.routers"),
		a.Resume.ModelCommand.check("resume.model_command"),
		a.Running.check(),
		a.State.check(),
		a.Resume.check(),
		a.Recipe.check(),
		a.Search.check(),
	)
}

func (a *Adapter) checkStore() *fault {
	if a.Database != nil {
		return a.checkDatabase()
	}
	return cmp.Or(
		a.checkFiles(),
		a.checkMetadata(),
		a.checkTitleIndex(),
		a.checkSubagents(),
		a.checkCleanup(),
		a.checkTail(),
	)
}

func (o *Option) check(key string) *fault {
	return require(o.Flags != nil || (o.Values == nil && o.Prefix == ""), key, "needs flags")
}

func (a *Adapter) checkMetadata() *fault {
	m := &a.Metadata
	var inRecorded *fault
	m.Each(func(key string, sources *[]Source) {
		inRecorded = cmp.Or(inRecorded, a.checkSources(*sources, "metadata."+key))
	})
	return cmp.Or(
		require(len(m.ID) > 0, "metadata.id", "is missing"),
		a.checkSources(m.ID, "metadata.id"),
		inRecorded,
		a.checkTitle(),
		a.checkSources(m.StartedBy, "metadata.started_by"),
		require((m.StartedBy == nil) == (!m.HeadlessPattern.IsSet()),
			"metadata.started_by", "and metadata.headless_pattern need each other"),
		a.checkSources(m.Created, "metadata.created"),
		a.checkSources(m.Updated, "metadata.updated"),
		a.checkSources(m.Conversation, "metadata.conversation"),
		a.checkSources(m.Subagent, "metadata.subagent"),
		a.checkSources(m.Foreign, "metadata.foreign"),
		a.checkSources(m.PromptTitle, "metadata.prompt_title"),
	)
}

func (a *Adapter) checkTail() *fault {
	t := &a.Tail
	inSide := func(source Source) bool { return source.In == Side }
	readsSide := slices.ContainsFunc(slices.Concat(t.Version, t.Base, t.BaseLength), inSide)
	return cmp.Or(
		a.checkSources(t.Version, "tail.version"),
		a.checkSources(t.Base, "tail.base"),
		a.checkSources(t.BaseLength, "tail.base_length"),
		require(!readsSide, "tail", "cannot read a side file"),
		require((t.Version == nil) == (t.KnownVersions == nil),
			"tail.version", "and tail.known_versions need each other"),
		require((t.Base == nil) == (t.BaseLength == nil), "tail.base", "and tail.base_length need each other"),
		require(t.Base == nil || a.Files.IDInName.IsSet(), "tail.base", "needs files.id_in_name"),
		require(!t.Rewinds || a.Metadata.Updated != nil, "tail.rewinds", "needs metadata.updated"),
		require(!t.Rewinds || t.RewritesKeep == "" && !t.Compresses && t.Base == nil,
			"tail.rewinds", "does not go with rewrites_keep, compresses or base"),
		require(a.Files.Document == "" || t.RewritesKeep != "", "files.document", "needs tail.rewrites_keep"),
		checkPath(cmp.Or(t.RewritesKeep, "unset"), "tail.rewrites_keep"),
		checkPath(cmp.Or(t.RecordID, "unset"), "tail.record_id"),
	)
}

// checkTitle checks the only sources that may read a whole file.
func (a *Adapter) checkTitle() *fault {
	sources := slices.Clone(a.Metadata.Title)
	for i := range sources {
		if sources[i].In == Anywhere {
			sources[i].In = Tail
		}
	}
	return a.checkSources(sources, "metadata.title")
}

func (a *Adapter) checkTitleIndex() *fault {
	t := a.TitleIndex
	if t == nil {
		return nil
	}
	return cmp.Or(
		require(filepath.IsLocal(t.File), "title_index.file", "must name a file inside the home"),
		checkPath(t.ID, "title_index.id"),
		checkPath(t.Title, "title_index.title"),
		a.checkSources(t.FirstPrompt, "title_index.first_prompt"),
		a.checkSources(t.Parent, "title_index.parent"),
	)
}

func (a *Arguments) check() *fault {
	const notFlag = "is not a flag"
	takesPaths := func(name string) bool { return name == "@" || flag.MatchString(name) }
	return cmp.Or(
		every(a.Valued, flag.MatchString, "arguments.valued", notFlag),
		every(a.Optional, flag.MatchString, "arguments.optional", notFlag),
		every(a.Lists, flag.MatchString, "arguments.lists", notFlag),
		every(a.Switches, flag.MatchString, "arguments.switches", notFlag),
		every(a.Paths, takesPaths, "arguments.paths", notFlag),
	)
}

func (r *Resume) check() *fault {
	const unknown = "has a placeholder other than {id}, {path} and {cwd}"
	namesSession := func(args []string) bool {
		line := strings.Join(args, " ")
		return strings.Contains(line, "{id}") || strings.Contains(line, "{path}")
	}
	return cmp.Or(
		every(r.Args, knownPlaceholders, "resume.args", unknown),
		every(r.ByPath, knownPlaceholders, "resume.by_path", unknown),
		every(r.Fork, knownPlaceholders, "resume.fork", unknown),
		require(r.Fork == nil || namesSession(r.Fork), "resume.fork", "must name the session with {id} or {path}"),
		every(r.Restore, knownPlaceholders, "resume.restore", unknown),
		// An agent that is not told the session chooses one itself, and every agent takes the newest.
		require(namesSession(r.Args), "resume.args", "must name the session with {id} or {path}"),
		require(r.ByPath == nil || strings.Contains(strings.Join(r.ByPath, " "), "{path}"),
			"resume.by_path", "must name the session with {path}"),
		r.Model.check("resume.model"),
		every(r.OnlyNew, flag.MatchString, "resume.only_new", "is not a flag"),
		every(r.Forks, flag.MatchString, "resume.forks", "is not a flag"),
		every(r.Unset, variable.MatchString, "resume.unset", "is not a variable's name"),
	)
}

func validGlob(glob string) bool {
	_, err := filepath.Match(glob, "")
	return err == nil && filepath.IsLocal(glob) && filepath.Clean(glob) == glob && !strings.Contains(glob, "**")
}

func knownPlaceholders(arg string) bool {
	return !slices.ContainsFunc(placeholder.FindAllString(arg, -1), func(name string) bool {
		return name != "{id}" && name != "{path}" && name != "{cwd}"
	})
}

// require returns a fault unless ok is true.
func require(ok bool, key, reason string) *fault {
	if ok {
		return nil
	}
	return &fault{key, reason}
}

// every returns a fault that quotes the first value which ok rejects, or nil.
func every(values []string, ok func(string) bool, key, reason string) *fault {
	for _, value := range values {
		if !ok(value) {
			return &fault{key, fmt.Sprintf("has %q, which %s", value, reason)}
		}
	}
	return nil
}
