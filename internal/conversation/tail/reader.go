package tail

import (
	"slices"
	"sync"

	"ompkit/internal/adapter/jq"
	"ompkit/internal/agent"
	"ompkit/internal/conversation"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/store/logfile"
)

// Reader is the conversation.Reader for sessions that are JSON Lines files.
type Reader struct {
	Agents agent.Registry
	Roots  *roots.Set
	// SameID returns the other listed sessions that have a session's ID, and so are never where its file has moved.
	SameID func(*session.Session) []*session.Session
	// SubagentID returns the ID of the sub-agent that a session's records call link, or "".
	SubagentID func(parent *session.Session, link string) string

	programs jq.Programs
	mu       sync.Mutex
	surveys  map[*roots.Root]func() (entries, dirs []string)
}

// ParseCursor reads the text of a cursor that a tail has given.
func (*Reader) ParseCursor(text string) (conversation.Cursor, error) { return ParseCursor(text) }

// Open returns a tail of a session.
func (r *Reader) Open(s *session.Session, options conversation.Options) (conversation.Stream, error) {
	source, err := r.source(s, options.Follow)
	if err != nil {
		return nil, err
	}
	t, err := Open(source, options)
	if err != nil {
		return nil, err
	}
	return t, nil
}

// source returns what a tail is told about a session.
func (r *Reader) source(s *session.Session, follows bool) (Source, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	set := r.Roots
	logs := r.Agents.Named(s.Agent).Store().(*logfile.Store) // The caller gives any other session to another reader.
	if s.Parent != "" && s.Container == "" {
		logs = logs.ForSubagents()
	}
	spec := logs.Spec
	program, err := r.programs.Of(spec)
	if err != nil {
		return Source{}, err
	}
	source := Source{
		Adapter:    spec,
		Program:    program,
		Session:    jq.Session{ID: s.ID, Parent: s.Parent, Created: s.Created, Cwd: s.Cwd},
		Entry:      s.Entry,
		Admit:      set.Trust.Admit,
		SubagentID: func(link string) string { return r.SubagentID(s, link) },
	}

	if s.Container != "" {
		source.Entry = s.Container
		source.FileID = s.Parent
	}

	// One file can move to any root. Files that continue each other stay in theirs,
	// and a copy in another is not what their agent would read.
	reach := slices.DeleteFunc(slices.Clone(set.Roots), func(root *roots.Root) bool { return root.Agent != s.Agent })
	if logs.Generation != nil {
		source.Generation = logs.Generation
		reach = []*roots.Root{s.Root()}
	}
	source.Survey = func() (entries, dirs []string) {
		for _, root := range reach {
			found := logs.Find(root, &set.Trust)
			dirs = append(dirs, found.Dirs...)
			for _, unit := range found.Units {
				entries = append(entries, unit.Entry)
			}
		}
		slices.Sort(entries)
		return slices.Compact(entries), dirs
	}
	if !follows { // Each of many forks would otherwise look for its base among all the files again.
		if r.surveys == nil {
			r.surveys = map[*roots.Root]func() (entries, dirs []string){}
		}
		if r.surveys[s.Root()] == nil {
			r.surveys[s.Root()] = sync.OnceValues(source.Survey)
		}
		source.Survey = r.surveys[s.Root()]
	}
	for _, root := range s.Roots {
		source.Roots = append(source.Roots, root.Dir)
	}
	for _, other := range r.SameID(s) {
		source.Twins = append(source.Twins, other.Entry)
	}
	return source, nil
}
