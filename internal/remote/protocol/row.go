package protocol

import (
	"hash/fnv"
	"io"
	"path"
	"strings"
	"time"

	"ompkit/internal/session"
	"ompkit/internal/sys/repo"
)

// Whole has what a public row has, and what a screen needs besides. Two can be compared with ==.
type Whole struct {
	Place Place
	Root  Root
	Own   Own
}

// Own is what a session shares with no other.
type Own struct {
	ID, ShortID, Title, Branch string
	// Path is relative to the root, if it lies below that.
	Path string
	// Created, Updated and Expires are in milliseconds since 1970, or 0 for none.
	Created, Updated, Expires int64
	Size                      int64
	// Running and Headless are each a session.Answer.
	Running, Headless int64
	Rare
}

// Rare is what most rows lack.
type Rare struct {
	// Recorded has neither the directory nor the branch, which are sent apart.
	session.Recorded[string]
	Archived    bool   `json:"archived,omitzero"`
	Parent      string `json:"parent,omitzero"`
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
	Canonical string     `json:"canonical,omitzero"`
	State     repo.State `json:"state,omitzero"`
	Repo      string     `json:"repo,omitzero"`
	Worktree  string     `json:"worktree,omitzero"`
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
			Cwd: r.Cwd, State: r.Place.State, Repo: r.Place.Repo, Worktree: r.Place.Worktree,
			IsNear: r.Relation == session.SameRepo,
		},
		Root: Root{Agent: r.Agent, Dir: root.Dir, Profile: root.Profile, Label: r.AgentLabel(), Container: r.Container},
		Own: Own{
			ID: r.ID, ShortID: r.ShortID, Title: r.Title, Branch: r.Branch, Path: r.Path,
			Created: millisOf(r.Created), Updated: millisOf(r.Updated), Expires: millisOf(r.Expires), Size: r.Size,
			Running: int64(r.Running), Headless: int64(r.Headless),
		},
	}
	row.Own.Rare = Rare{
		Recorded: r.Recorded, Archived: r.Archived, Parent: r.Parent, Link: r.Link, Job: r.Job, Empty: r.Empty,
		IsContinued: r.Successor != nil,
	}
	row.Own.Cwd = ""
	row.Own.Recorded.Branch = ""
	if r.Place.Path != r.Cwd {
		row.Place.Canonical = r.Place.Path
	}
	if r.Retention != nil {
		row.Root.Retention = *r.Retention
	}
	below, isBelow := strings.CutPrefix(r.Path, root.Dir)
	if isBelow && root.Dir != "" && path.IsAbs(below) {
		row.Own.Path = below[len("/"):]
	}
	return row
}

// HandleOf returns a number for a session that is the same on both machines, and on every connection.
func HandleOf(s *session.Session) uint64 {
	hash := fnv.New64a()
	// The conversion mends invalid UTF-8 as JSON does.
	_, _ = io.WriteString(hash, string([]rune(s.Agent+"\x00"+s.ID+"\x00"+s.Path)))
	return hash.Sum64()
}

func millisOf(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

// timeOf returns the zero time for one that a row could not hold.
func timeOf(millis int64) time.Time {
	const year10000 = 253402300800000
	if millis <= 0 || millis >= year10000 {
		return time.Time{}
	}
	return time.UnixMilli(millis)
}
