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

// Row has what a public row has, and what a screen needs besides. It is kept short, since the bytes of a listing
// cost more than its making. Two rows can be compared with ==.
type Row struct {
	// Place and Root are left out if an earlier answer to the same question has had them under the same number.
	PlaceNumber int   `json:"in,omitzero"`
	Place       Place `json:"place,omitzero"`
	RootNumber  int   `json:"of,omitzero"`
	Root        Root  `json:"root,omitzero"`

	ID      string `json:"id,omitzero"`
	ShortID string `json:"short_id,omitzero"`
	Title   string `json:"title,omitzero"`
	// Recorded has no Cwd, which is in Place.
	session.Recorded[string]
	// Path is relative to the root, if it lies below that.
	Path     string `json:"path,omitzero"`
	Created  millis `json:"created,omitzero"`
	Updated  millis `json:"updated,omitzero"`
	Expires  millis `json:"expires,omitzero"`
	Running  answer `json:"running,omitzero"`
	Headless answer `json:"headless,omitzero"`
	Archived bool   `json:"archived,omitzero"`
	Parent   string `json:"parent,omitzero"`

	Size        int64  `json:"size,omitzero"`
	Link        string `json:"link,omitzero"`
	Job         string `json:"job,omitzero"`
	Empty       bool   `json:"empty,omitzero"`
	IsContinued bool   `json:"continued,omitzero"`
	// Launched is there only for an inspection.
	Launched string `json:"launched,omitzero"`
}

// Place is what the sessions of one directory share.
type Place struct {
	Cwd string `json:"cwd,omitzero"`
	// Canonical is the directory with its symlinks resolved, if that is not how it was recorded.
	Canonical string `json:"canonical,omitzero"`
	IsMissing answer `json:"cwd_missing,omitzero"`
	Repo      string `json:"repo,omitzero"`
	Worktree  string `json:"worktree,omitzero"`
	// IsNear says that it is in a checkout of the user's repository.
	IsNear bool `json:"near,omitzero"`
}

// Root is what the sessions of one root usually share.
type Root struct {
	Agent     string            `json:"provider"`
	Dir       string            `json:"dir,omitzero"`
	Profile   string            `json:"profile,omitzero"`
	Label     string            `json:"label,omitzero"`
	Container string            `json:"container,omitzero"`
	Retention session.Retention `json:"retention,omitzero"`
}

// RowOf returns a row of this machine for another.
func RowOf(r session.Row) Row {
	root := r.Root()
	row := Row{
		Place: Place{
			Cwd: r.Cwd, IsMissing: missingByState[r.Place.State], Repo: r.Place.Repo, Worktree: r.Place.Worktree,
			IsNear: r.Relation == session.SameRepo,
		},
		Root: Root{Agent: r.Agent, Dir: root.Dir, Profile: root.Profile, Label: r.AgentLabel(), Container: r.Container},
		ID:   r.ID, ShortID: r.ShortID, Title: r.Title, Recorded: r.Recorded, Path: r.Path,
		Created: millisOf(r.Created), Updated: millisOf(r.Updated), Expires: millisOf(r.Expires),
		Running: answer(r.Running), Headless: answer(r.Headless), Archived: r.Archived, Parent: r.Parent,
		Size: r.Size, Link: r.Link, Job: r.Job, Empty: r.Empty, IsContinued: r.Successor != nil,
	}
	row.Cwd = ""
	if r.Place.Path != r.Cwd {
		row.Place.Canonical = r.Place.Path
	}
	if r.Retention != nil {
		row.Root.Retention = *r.Retention
	}
	if below, isBelow := strings.CutPrefix(r.Path, root.Dir); isBelow && root.Dir != "" && path.IsAbs(below) {
		row.Path = below[len("/"):]
	}
	return row
}

var missingByState = [...]answer{repo.Present: answer(session.No), repo.Missing: answer(session.Yes)}

// HandleOf returns a number for a session that is the same on both machines, and on every connection.
func HandleOf(s *session.Session) uint64 {
	hash := fnv.New64a()
	// The conversion mends invalid UTF-8 as JSON does.
	_, _ = io.WriteString(hash, string([]rune(s.Agent+"\x00"+s.ID+"\x00"+s.Path)))
	return hash.Sum64()
}

// Origin makes sessions of one machine's rows. Those with the same place or root share it.
type Origin struct {
	// Machine is the configured name, and Home the user's home directory there.
	Machine, Home string

	places map[Place]*repo.Place
	roots  map[Root]*sharedRoot
}

type sharedRoot struct {
	roots     []*roots.Root
	retention *session.Retention
}

// Row returns a row that has been checked as that of a session.
func (o *Origin) Row(r *Row) session.Row {
	s := &session.Session{
		Agent: r.Root.Agent, ID: r.ID, ShortID: r.ShortID, Title: r.Title, Recorded: r.Recorded,
		Created: r.Created.time(), Updated: r.Updated.time(), Size: r.Size, Archived: r.Archived, Empty: r.Empty,
		Headless: session.Answer(r.Headless), Life: session.Life{Running: session.Answer(r.Running), Job: r.Job},
		Expiry: session.Expiry{Expires: r.Expires.time()}, Parent: r.Parent, Link: r.Link,
		Path: r.Path, Container: r.Root.Container,
	}
	s.Cwd = r.Place.Cwd
	if r.Path != "" && !path.IsAbs(r.Path) {
		s.Path = r.Root.Dir + "/" + r.Path
	}
	s.Far = &session.Far{
		Machine: o.Machine, Home: o.Home, Label: cmp.Or(r.Root.Label, s.Agent), Launched: r.Launched,
		Relation: session.Elsewhere,
	}
	place, root := o.shared(r.Place, r.Root)
	s.Far.Place = place
	s.Roots = root.roots
	s.Retention = root.retention
	if r.Place.IsNear {
		s.Far.Relation = session.SameRepo
	}
	if r.IsContinued {
		s.Successor = &session.Session{Agent: s.Agent, ID: r.ContinuedIn}
	}
	return s.FarRow()
}

func (o *Origin) shared(p Place, r Root) (*repo.Place, *sharedRoot) {
	if o.places == nil || len(o.places)+len(o.roots) > maxShared {
		o.places = map[Place]*repo.Place{}
		o.roots = map[Root]*sharedRoot{}
	}
	place := o.places[p]
	if place == nil {
		state := repo.State(slices.Index(missingByState[:], p.IsMissing))
		place = &repo.Place{Path: cmp.Or(p.Canonical, p.Cwd), State: state, Repo: p.Repo, Worktree: p.Worktree}
		o.places[p] = place
	}
	root := o.roots[r]
	if root == nil {
		root = &sharedRoot{roots: []*roots.Root{{Agent: r.Agent, Dir: r.Dir, Profile: r.Profile}}}
		if r.Retention != (session.Retention{}) {
			root.retention = new(r.Retention)
		}
		o.roots[r] = root
	}
	return place, root
}

// check makes sure that nothing which goes back to the machine as an argument could be taken for a flag.
func (r *Row) check() error {
	if r == nil {
		return nil
	}
	isID := func(id string) bool { return id == "" || session.ValidID(id) }
	isPath := func(name string) bool { return name == "" || path.IsAbs(name) && !strings.Contains(name, "\x00") }
	root := &r.Root
	switch {
	case !session.ValidID(root.Agent) || root.Agent[0] == '-' || !isID(r.ID) || !isID(r.ShortID):
		return errors.New("a row with a malformed provider or ID")
	case !isPath(root.Dir) || !isPath(root.Container) || !isPath(r.Place.Repo) || !isPath(r.Place.Worktree),
		strings.Contains(r.Path, "\x00"):
		return errors.New("a row with a path that is not absolute")
	}
	return nil
}

// millis is a time as the milliseconds since 1970, or 0 for none.
type millis int64

func millisOf(t time.Time) millis {
	if t.IsZero() {
		return 0
	}
	return millis(t.UnixMilli())
}

// time returns the zero time for one that a row could not hold.
func (m millis) time() time.Time {
	const year10000 = 253402300800000
	if m <= 0 || m >= year10000 {
		return time.Time{}
	}
	return time.UnixMilli(int64(m))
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
