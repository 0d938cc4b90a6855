package protocol

import (
	"cmp"
	"errors"
	"hash/fnv"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/sys/repo"
)

// Row has the keys of a public row, without those that are null, and what a screen needs besides.
// Two rows can be compared with ==.
type Row struct {
	Agent   string `json:"provider"`
	ID      string `json:"id,omitzero"`
	ShortID string `json:"short_id,omitzero"`
	Title   string `json:"title,omitzero"`
	session.Recorded[string]
	// Canonical is the directory with its symlinks resolved, if that is not how it was recorded.
	Canonical string    `json:"canonical,omitzero"`
	IsMissing answer    `json:"cwd_missing,omitzero"`
	Repo      string    `json:"repo,omitzero"`
	Worktree  string    `json:"worktree,omitzero"`
	Root      string    `json:"root,omitzero"`
	Profile   string    `json:"profile,omitzero"`
	Path      string    `json:"path,omitzero"`
	Created   time.Time `json:"created,omitzero"`
	Updated   time.Time `json:"updated,omitzero"`
	Running   answer    `json:"running,omitzero"`
	Archived  bool      `json:"archived,omitzero"`
	Headless  answer    `json:"headless,omitzero"`
	Parent    string    `json:"parent,omitzero"`
	Expires   time.Time `json:"expires,omitzero"`

	Handle uint64 `json:"handle,omitzero"`
	// IsNear says that the session is in a checkout of the user's repository.
	IsNear      bool   `json:"near,omitzero"`
	Label       string `json:"label,omitzero"`
	Container   string `json:"container,omitzero"`
	Size        int64  `json:"size,omitzero"`
	Link        string `json:"link,omitzero"`
	Job         string `json:"job,omitzero"`
	Empty       bool   `json:"empty,omitzero"`
	IsContinued bool   `json:"continued,omitzero"`

	// Only an inspection has a use for these.
	Launched  string            `json:"launched,omitzero"`
	Retention session.Retention `json:"retention,omitzero"`
}

// RowOf returns a row of this machine for another, without what only an inspection shows.
func RowOf(r session.Row) Row {
	row := Row{
		Agent: r.Agent, ID: r.ID, ShortID: r.ShortID, Title: r.Title, Recorded: r.Recorded,
		IsMissing: missingByState[r.Place.State], Repo: r.Place.Repo, Worktree: r.Place.Worktree,
		Root: r.Root().Dir, Profile: r.Root().Profile, Path: r.Path, Created: r.Created, Updated: r.Updated,
		Running: answer(r.Running), Archived: r.Archived, Headless: answer(r.Headless), Parent: r.Parent,
		Expires: r.Expires, Handle: HandleOf(r.Session), IsNear: r.Relation == session.SameRepo, Label: r.AgentLabel(),
		Container: r.Container, Size: r.Size, Link: r.Link, Job: r.Job, Empty: r.Empty, IsContinued: r.Successor != nil,
	}
	if r.Place.Path != r.Cwd {
		row.Canonical = r.Place.Path
	}
	return row
}

var missingByState = [...]answer{repo.Present: answer(session.No), repo.Missing: answer(session.Yes)}

// HandleOf returns a number for a session that is the same on every connection.
func HandleOf(s *session.Session) uint64 {
	hash := fnv.New64a()
	_, _ = io.WriteString(hash, s.Agent+"\x00"+s.ID+"\x00"+s.Path)
	return hash.Sum64()
}

// Session returns a row that has been checked as the session of a machine with a name and a home directory.
func (r *Row) Session(machine, home string) *session.Session {
	s := &session.Session{
		Agent: r.Agent, ID: r.ID, ShortID: r.ShortID, Title: r.Title, Recorded: r.Recorded,
		Created: r.Created, Updated: r.Updated, Size: r.Size, Archived: r.Archived, Empty: r.Empty,
		Headless: session.Answer(r.Headless), Life: session.Life{Running: session.Answer(r.Running), Job: r.Job},
		Expiry: session.Expiry{Expires: r.Expires}, Parent: r.Parent, Link: r.Link,
		Path: r.Path, Container: r.Container, Roots: []*roots.Root{{Agent: r.Agent, Dir: r.Root, Profile: r.Profile}},
	}
	place := &repo.Place{Path: cmp.Or(r.Canonical, r.Cwd), Repo: r.Repo, Worktree: r.Worktree}
	place.State = repo.State(slices.Index(missingByState[:], r.IsMissing))
	s.Far = &session.Far{
		Machine: machine, Home: home, Handle: r.Handle, Label: cmp.Or(r.Label, r.Agent), Launched: r.Launched,
		Place: place, Relation: session.Elsewhere,
	}
	if r.IsNear {
		s.Far.Relation = session.SameRepo
	}
	if r.IsContinued {
		s.Successor = &session.Session{Agent: r.Agent, ID: r.ContinuedIn}
	}
	if r.Retention != (session.Retention{}) {
		s.Retention = new(r.Retention)
	}
	return s
}

// check makes sure that nothing which goes back to the machine as an argument could be taken for a flag.
func (r *Row) check() error {
	if r == nil {
		return nil
	}
	isID := func(id string) bool { return id == "" || session.ValidID(id) }
	isPath := func(name string) bool { return name == "" || path.IsAbs(name) && !strings.ContainsRune(name, 0) }
	switch {
	case !session.ValidID(r.Agent) || r.Agent[0] == '-' || !isID(r.ID) || !isID(r.ShortID):
		return errors.New("a row with a malformed provider or ID")
	case !isPath(r.Path) || !isPath(r.Root) || !isPath(r.Container) || !isPath(r.Repo) || !isPath(r.Worktree):
		return errors.New("a row with a path that is not absolute")
	}
	return nil
}

// answer is true, false or null.
type answer session.Answer

// MarshalJSONTo writes an answer that is known.
func (a answer) MarshalJSONTo(encoder *jsontext.Encoder) error {
	return encoder.WriteToken(jsontext.Bool(session.Answer(a) == session.Yes))
}

// UnmarshalJSONFrom leaves the answer unknown for anything but true and false.
func (a *answer) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	value, err := decoder.ReadValue()
	if kind := value.Kind(); kind == 't' || kind == 'f' {
		*a = answer(session.AnswerOf(kind == 't'))
	}
	return err
}
