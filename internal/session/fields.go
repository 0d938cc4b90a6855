package session

import (
	"time"

	"ompkit/internal/sys/repo"
)

// Recorded has a T for each field that is copied from a session's records as plain text. An adapter has their
// sources in one, and a session their values. A new field of that kind needs lines only here and in the adapters.
type Recorded[T any] struct {
	// Cwd is the directory as the agent wrote it.
	Cwd T `toml:"cwd" json:"cwd,omitzero"`
	// ContinuedIn is the ID under which the agent has carried the conversation on.
	ContinuedIn T `toml:"continued_in" json:"continued_in,omitzero"`
	// Branch is the git branch that the agent last recorded.
	Branch T `toml:"branch" json:"branch,omitzero"`
}

// Each calls visit for each field, with its key in an adapter's [metadata], and always in the same order.
func (r *Recorded[T]) Each(visit func(key string, field *T)) {
	visit("cwd", &r.Cwd)
	visit("continued_in", &r.ContinuedIn)
	visit("branch", &r.Branch)
}

// Field is one key of a row. Exactly one of its three functions is set, and its zero value stands for null.
type Field struct {
	Key string
	// Label is set for a text that the inspection is to show whenever it is known.
	Label string

	Text   func(*Row) string
	Time   func(*Row) time.Time
	Answer func(*Row) Answer
}

// Answer is a yes or a no that may not be known.
type Answer int8

// An Answer is Unknown unless it is set.
const (
	Unknown Answer = iota
	Yes
	No
)

// Fields are the keys of a row, in order. Scripts depend on exactly these.
var Fields = []Field{
	{Key: "provider", Text: func(r *Row) string { return r.Agent }},
	{Key: "id", Text: func(r *Row) string { return r.ID }},
	{Key: "short_id", Text: func(r *Row) string { return r.ShortID }},
	{Key: "title", Text: func(r *Row) string { return r.Title }},
	{Key: "cwd", Text: (*Row).Dir},
	{Key: "cwd_missing", Answer: (*Row).dirIsMissing},
	{Key: "repo", Text: func(r *Row) string { return r.Place.Repo }},
	{Key: "worktree", Text: func(r *Row) string { return r.Place.Worktree }},
	{Key: "root", Text: func(r *Row) string { return r.Root().Dir }},
	{Key: "profile", Text: func(r *Row) string { return r.Root().Profile }},
	{Key: "path", Text: func(r *Row) string { return r.File() }},
	{Key: "created", Time: func(r *Row) time.Time { return r.Created }},
	{Key: "updated", Time: func(r *Row) time.Time { return r.Updated }},
	{Key: "relation", Text: func(r *Row) string { return r.Relation.String() }},
	{Key: "running", Answer: func(r *Row) Answer { return r.Running }},
	{Key: "archived", Answer: func(r *Row) Answer { return AnswerOf(r.Archived) }},
	{Key: "continued_in", Label: "successor", Text: func(r *Row) string { return r.ContinuedIn }},
	{Key: "headless", Answer: func(r *Row) Answer { return r.Headless }},
	{Key: "parent", Label: "parent", Text: func(r *Row) string { return r.Parent }},
	{Key: "branch", Text: func(r *Row) string { return r.Branch }},
	{Key: "expires", Time: func(r *Row) time.Time { return r.Expires }},
	{Key: "machine", Text: func(r *Row) string { return r.Machine() }},
}

// AnswerOf returns the answer that is known to be yes or no.
func AnswerOf(yes bool) Answer {
	if yes {
		return Yes
	}
	return No
}

func (r *Row) dirIsMissing() Answer {
	if r.Place.State == repo.Unknown && r.Cwd != "" {
		return Unknown
	}
	return AnswerOf(r.Place.State == repo.Missing)
}
