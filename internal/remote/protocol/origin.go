package protocol

import (
	"cmp"
	"errors"
	"path"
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
	own := &r.Own
	isID := func(id string) bool { return id == "" || session.ValidID(id) }
	isAnswer := func(number int64) bool { return number >= int64(session.Unknown) && number <= int64(session.No) }
	if !isID(own.ID) || !isID(own.ShortID) || strings.Contains(own.Path, "\x00") {
		return nil, errors.New("a row with a malformed ID or path")
	}
	if !isAnswer(own.Running) || !isAnswer(own.Headless) {
		return nil, errors.New("a row with an answer that is neither yes nor no")
	}
	s := &session.Session{
		Agent: root.Agent, ID: own.ID, ShortID: own.ShortID, Title: own.Title, Recorded: own.Recorded,
		Created: timeOf(own.Created), Updated: timeOf(own.Updated), Size: own.Size, Archived: own.Archived,
		Empty: own.Empty, Headless: session.Answer(own.Headless), Parent: own.Parent, Link: own.Link,
		Life:   session.Life{Running: session.Answer(own.Running), Job: own.Job},
		Expiry: session.Expiry{Expires: timeOf(own.Expires)},
		Path:   own.Path, Container: root.Container, Roots: root.roots,
	}
	s.Branch = own.Branch
	s.Cwd = place.Cwd
	if own.Path != "" && !path.IsAbs(own.Path) {
		s.Path = root.Dir + "/" + own.Path
	}
	s.Far = &session.Far{
		Machine: o.Machine, Home: o.Home, Label: cmp.Or(root.Label, s.Agent), Launched: own.Launched,
		Place: &place.place, Relation: session.Elsewhere,
	}
	if place.IsNear {
		s.Far.Relation = session.SameRepo
	}
	if own.IsContinued {
		s.Successor = &session.Session{Agent: s.Agent, ID: own.ContinuedIn}
	}
	if root.Retention.Setting != "" {
		s.Retention = &root.Retention
	}
	return s, nil
}

// unpack returns what share makes of a value that was sent, or has made of the one with its number.
func unpack[T Place | Root, Shared sharedPlace | sharedRoot](
	kept *[]*Shared, number int64, sent *T, share func(*T) (*Shared, error),
) (*Shared, error) {
	if sent == nil && (number < 1 || number > int64(len(*kept))) {
		return nil, errors.New("a row that refers to none before it")
	}
	if sent == nil {
		return (*kept)[number-1], nil
	}
	shared, err := share(sent)
	if number == int64(len(*kept)+1) && number <= maxShared {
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
	place := repo.Place{Path: cmp.Or(p.Canonical, p.Cwd), State: p.State, Repo: p.Repo, Worktree: p.Worktree}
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
