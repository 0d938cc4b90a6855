package reading

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ompkit/internal/conversation"
	"ompkit/internal/machine/local"
	"ompkit/internal/resolve"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/session/event"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/files"
	"ompkit/internal/testkit"
	"ompkit/internal/testkit/owner"
)

// kind is one way of storing sessions, with a made-up agent that has it. Every kind must pass the same tests.
type kind struct {
	name, toml string
	// add stores one more record of a session, which it makes if need be.
	add func(dir, id, record string) error
	// remove deletes a session.
	remove func(dir, id string) error
}

// Each record gives a prompt for each of its words, other than a word that an earlier record has as its only one.
const adapterLayout = "```toml\n" + `version = 1
command = "notes"
home.default = "~/notes"
resume.args = ["{id}"]
%s
` + "```\n```jq\n" + `.words[]? | . as $word
| select(any(earlier($word); .words == [$word]) | not)
| {kind: "user", type: "message", text: .}
` + "```\n"

var kinds = []kind{
	{
		name: "JSON Lines",
		toml: `files.sessions = ["*.jsonl"]
			metadata.id = [{ in = "first", path = "id" }]`,
		add: func(dir, id, record string) error {
			path := filepath.Join(dir, id+".jsonl")
			if !files.Exists(path) {
				record = fmt.Sprintf(`{"id":%q}`, id) + "\n" + record
			}
			return testkit.Append(path, []byte(record+"\n"))
		},
		remove: func(dir, id string) error { return os.Remove(filepath.Join(dir, id+".jsonl")) },
	},
	{
		name: "SQLite",
		toml: `[database]
			file = "notes.db"
			tables = ["note"]
			records = "SELECT n AS position, record AS key, record FROM note WHERE session = :id"
			sessions = """SELECT DISTINCT session AS id, NULL AS cwd, NULL AS title, 1 AS created, 1 AS updated,
				NULL AS parent, NULL AS archived, NULL AS headless, NULL AS branch FROM note"""`,
		add: func(dir, id, record string) error {
			const statements = `PRAGMA journal_mode = WAL;
				CREATE TABLE IF NOT EXISTS note (n INTEGER PRIMARY KEY, session, record);
				INSERT INTO note VALUES (NULL, ?, ?)`
			return owner.Run(filepath.Join(dir, "notes.db"), statements, id, record)
		},
		remove: func(dir, id string) error {
			return owner.Run(filepath.Join(dir, "notes.db"), "DELETE FROM note WHERE session = ?", id)
		},
	},
}

// home has the sessions of one kind.
type home struct {
	kind
	t        *testing.T
	top, dir string
}

func forEachKind(t *testing.T, test func(t *testing.T, h home)) {
	for _, k := range kinds {
		t.Run(k.name, func(t *testing.T) { test(t, newHome(t, k)) })
	}
}

func newHome(t *testing.T, k kind) home {
	h := home{kind: k, t: t, top: t.TempDir()}
	h.dir = filepath.Join(h.top, "notes")
	adapters := filepath.Join(h.top, ".config", "code", "adapters")
	h.must(os.MkdirAll(adapters, 0o777))
	h.must(os.MkdirAll(h.dir, 0o777))
	h.must(os.WriteFile(filepath.Join(adapters, "notes.md"), fmt.Appendf(nil, adapterLayout, k.toml), 0o666))
	return h
}

func (h home) must(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

// say adds one record with some words. Its padding makes a few records more than a reader takes at once.
func (h home) say(id string, padding int, words ...string) {
	list, _ := json.Marshal(append([]string{}, words...))
	h.must(h.add(h.dir, id, fmt.Sprintf(`{"words":%s,"padding":%q}`, list, strings.Repeat(" ", padding))))
}

// open lists the sessions, and returns the one with an ID and the reader for it.
func (h home) open(id string) (*session.Session, conversation.Reader) {
	m, err := local.Open(environ.New(h.top, map[string]string{"HOME": h.top}), roots.Selector{})
	h.must(err)
	s, err := m.Resolver().Resolve(resolve.Reference{ID: id})
	h.must(err)
	return s, NewReader(m)
}

// read returns a session's events, and the error that has ended them.
func read(
	ctx context.Context, r conversation.Reader, s *session.Session, o conversation.Options,
) ([]event.Event, error) {
	var all []event.Event
	for batch, err := range conversation.Events(ctx, r, s, o) {
		if err != nil {
			return all, err
		}
		all = append(all, batch.Events...)
	}
	return all, nil
}

func (h home) read(id string, options conversation.Options) ([]event.Event, error) {
	s, reader := h.open(id)
	return read(h.t.Context(), reader, s, options)
}

func (h home) after(e event.Event) conversation.Options {
	cursor, err := ParseCursor(e.Cursor)
	h.must(err)
	return conversation.Options{After: cursor}
}

func texts(events []event.Event) (all []string) {
	for _, e := range events {
		all = append(all, e.Text)
	}
	return all
}
