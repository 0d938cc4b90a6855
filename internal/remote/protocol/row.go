package protocol

import (
	"errors"
	"hash/fnv"
	"io"
	"path"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"ompkit/internal/session"
	"ompkit/internal/sys/repo"
)

// Whole has what a public row has, and what a screen needs besides. Two can be compared with ==.
type Whole struct {
	Place Place
	Root  Root
	Own   Own
}

// Row is a Whole as it is sent. It is kept short, since the bytes of a listing cost more than its making.
type Row struct {
	// Place and Root are left out if an earlier answer to the same question has had them under the same number.
	// The numbers count from 1, and 0 is for one that is not to be kept.
	PlaceNumber int    `json:"in,omitzero"`
	Place       *Place `json:"place,omitzero"`
	RootNumber  int    `json:"of,omitzero"`
	Root        *Root  `json:"root,omitzero"`
	Own
}

// Own is what a session shares with no other.
type Own struct {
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

// WholeOf returns a row of this machine for another.
func WholeOf(r session.Row) Whole {
	root := r.Root()
	row := Whole{
		Place: Place{
			Cwd: r.Cwd, IsMissing: missingByState[r.Place.State], Repo: r.Place.Repo, Worktree: r.Place.Worktree,
			IsNear: r.Relation == session.SameRepo,
		},
		Root: Root{Agent: r.Agent, Dir: root.Dir, Profile: root.Profile, Label: r.AgentLabel(), Container: r.Container},
		Own: Own{
			ID: r.ID, ShortID: r.ShortID, Title: r.Title, Recorded: r.Recorded, Path: r.Path,
			Created: millisOf(r.Created), Updated: millisOf(r.Updated), Expires: millisOf(r.Expires),
			Running: answer(r.Running), Headless: answer(r.Headless), Archived: r.Archived, Parent: r.Parent,
			Size: r.Size, Link: r.Link, Job: r.Job, Empty: r.Empty, IsContinued: r.Successor != nil,
		},
	}
	row.Own.Cwd = ""
	if r.Place.Path != r.Cwd {
		row.Place.Canonical = r.Place.Path
	}
	if r.Retention != nil {
		row.Root.Retention = *r.Retention
	}
	if below, isBelow := strings.CutPrefix(r.Path, root.Dir); isBelow && root.Dir != "" && path.IsAbs(below) {
		row.Own.Path = below[len("/"):]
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

// MaxRows is the most rows in one answer.
const MaxRows = 256

// Rows refuses more than MaxRows, since an empty row takes a hundred times as much memory as it does text.
type Rows []Row

// UnmarshalJSONFrom reads an array of rows.
func (rows *Rows) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != '[' {
		return errors.New("no array")
	}
	room := make(Rows, MaxRows)
	count := 0
	for ; decoder.PeekKind() != ']'; count++ {
		if count == MaxRows {
			return errors.New("too many rows")
		}
		if err := json.UnmarshalDecode(decoder, &room[count]); err != nil {
			return err
		}
	}
	*rows = room[:count]
	_, err := decoder.ReadToken()
	return err
}

// maxShared is how many places, and how many roots, may have a number.
const maxShared = 100_000

// Packer leaves out of the rows that answer one question what earlier ones have had.
type Packer struct {
	places numbers[Place]
	roots  numbers[Root]
}

// Pack returns the next row to send.
func (p *Packer) Pack(whole *Whole) Row {
	row := Row{Own: whole.Own}
	row.PlaceNumber, row.Place = p.places.pack(&whole.Place)
	row.RootNumber, row.Root = p.roots.pack(&whole.Root)
	return row
}

type numbers[T Place | Root] map[T]int

// pack returns a value's number, and a copy of the value unless that has been sent.
func (n *numbers[T]) pack(value *T) (number int, toSend *T) {
	if number = (*n)[*value]; number != 0 {
		return number, nil
	}
	if *n == nil {
		*n = numbers[T]{}
	}
	if len(*n) < maxShared {
		number = len(*n) + 1
		(*n)[*value] = number
	}
	return number, new(*value)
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
