package protocol

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/sys/repo"
)

// Origin checks the answers to one question, and makes sessions of their rows.
type Origin struct {
	// Machine is the configured name, and Home the user's home directory there.
	Machine, Home string

	places []*sharedPlace
	roots  []*sharedRoot
}

type sharedPlace struct {
	Place
	place repo.Place
}

type sharedRoot struct {
	Root
	roots []*roots.Root
}

// Take fills in an answer's Sessions and Open, or returns what is wrong with it.
// What passes can be shown as anything from a session's file is.
func (o *Origin) Take(a *Answer) error {
	if err := a.check(); err != nil {
		return err
	}
	a.Sessions = make([]session.Row, len(a.Rows))
	for i := range a.Rows {
		s, err := o.session(&a.Rows[i])
		if err != nil {
			return err
		}
		if s.ID == "" || s.Root().Dir == "" {
			return errors.New("a row with no ID or no root")
		}
		a.Sessions[i] = s.FarRow()
	}
	a.Rows = nil
	if a.Entry == nil {
		return nil
	}
	s, err := o.session(&a.Entry.Row)
	if err == nil {
		a.Open = a.Entry.of(s)
	}
	return err
}

// session makes sure that nothing which goes back to the machine as an argument could be taken for a flag.
func (o *Origin) session(r *Row) (*session.Session, error) {
	place, placeErr := unpack(&o.places, r.PlaceNumber, r.Place, sharePlace)
	root, rootErr := unpack(&o.roots, r.RootNumber, r.Root, shareRoot)
	if err := cmp.Or(placeErr, rootErr); err != nil {
		return nil, err
	}
	isID := func(id string) bool { return id == "" || session.ValidID(id) }
	if !isID(r.ID) || !isID(r.ShortID) || strings.Contains(r.Path, "\x00") {
		return nil, errors.New("a row with a malformed ID or path")
	}
	s := &session.Session{
		Agent: root.Agent, ID: r.ID, ShortID: r.ShortID, Title: r.Title, Recorded: r.Recorded,
		Created: r.Created.time(), Updated: r.Updated.time(), Size: r.Size, Archived: r.Archived, Empty: r.Empty,
		Headless: session.Answer(r.Headless), Life: session.Life{Running: session.Answer(r.Running), Job: r.Job},
		Expiry: session.Expiry{Expires: r.Expires.time()}, Parent: r.Parent, Link: r.Link,
		Path: r.Path, Container: root.Container, Roots: root.roots,
	}
	s.Cwd = place.Cwd
	if r.Path != "" && !path.IsAbs(r.Path) {
		s.Path = root.Dir + "/" + r.Path
	}
	s.Far = &session.Far{
		Machine: o.Machine, Home: o.Home, Label: cmp.Or(root.Label, s.Agent), Launched: r.Launched,
		Place: &place.place, Relation: session.Elsewhere,
	}
	if place.IsNear {
		s.Far.Relation = session.SameRepo
	}
	if r.IsContinued {
		s.Successor = &session.Session{Agent: s.Agent, ID: r.ContinuedIn}
	}
	if root.Retention.Setting != "" {
		s.Retention = &root.Retention
	}
	return s, nil
}

// unpack returns what share makes of a value that was sent, or has made of the one with its number.
func unpack[T Place | Root, Shared sharedPlace | sharedRoot](
	kept *[]*Shared, number int, sent *T, share func(*T) (*Shared, error),
) (*Shared, error) {
	if sent == nil && (number < 1 || number > len(*kept)) {
		return nil, errors.New("a row that refers to none before it")
	}
	if sent == nil {
		return (*kept)[number-1], nil
	}
	shared, err := share(sent)
	if number == len(*kept)+1 && number <= maxShared {
		*kept = append(*kept, shared)
	}
	return shared, err
}

var errPath = errors.New("a row with a path that is not absolute")

func isPath(name string) bool {
	return name == "" || path.IsAbs(name) && !strings.Contains(name, "\x00")
}

func sharePlace(p *Place) (*sharedPlace, error) {
	if !isPath(p.Repo) || !isPath(p.Worktree) {
		return nil, errPath
	}
	state := repo.State(slices.Index(missingByState[:], p.IsMissing))
	place := repo.Place{Path: cmp.Or(p.Canonical, p.Cwd), State: state, Repo: p.Repo, Worktree: p.Worktree}
	return &sharedPlace{Place: *p, place: place}, nil
}

func shareRoot(r *Root) (*sharedRoot, error) {
	switch {
	case !session.ValidID(r.Agent) || r.Agent[0] == '-':
		return nil, errors.New("a row with a malformed provider")
	case !isPath(r.Dir) || !isPath(r.Container):
		return nil, errPath
	}
	return &sharedRoot{Root: *r, roots: []*roots.Root{{Agent: r.Agent, Dir: r.Dir, Profile: r.Profile}}}, nil
}
