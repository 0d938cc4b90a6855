package tail_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ompkit/internal/conversation"
	"ompkit/internal/conversation/tail"
	"ompkit/internal/machine/local"
	"ompkit/internal/machine/local/reading"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/session/event"
	"ompkit/internal/sys/environ"
)

const testdata = "../../../testscript/testdata"

// home is a copy of the sessions that the real agents wrote.
type home struct {
	conversation.Reader
	Kit *local.Machine
	dir string
}

// failer is what the tests of package testing and of package rapid have in common.
type failer interface {
	Helper()
	Fatal(args ...any)
}

func check(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newHome(t *testing.T) *home {
	h := &home{dir: t.TempDir()}
	check(t, os.CopyFS(h.dir, os.DirFS(filepath.Join(testdata, "home"))))
	var err error
	h.Kit, err = local.Open(environ.New(h.dir, map[string]string{"HOME": h.dir}), roots.Selector{})
	check(t, err)
	h.Reader = reading.NewReader(h.Kit)
	return h
}

// file returns the one file whose name has the given ending. It makes a session
// of that file, even if it is an old part of a history or belongs to a sub-agent.
func (h *home) file(t *testing.T, agent, ending string) *session.Session {
	for _, s := range h.Kit.Catalog().Sessions {
		if s.Agent != agent {
			continue
		}
		for _, dir := range []string{filepath.Dir(s.Path), filepath.Join(s.Root().Dir, "archived_sessions")} {
			if paths, _ := filepath.Glob(filepath.Join(dir, "*"+ending+".jsonl")); len(paths) == 1 {
				id := h.Kit.Agents.Named(agent).Adapter().Files.ProposedID(paths[0])
				return &session.Session{Agent: agent, ID: id, Path: paths[0], Entry: paths[0], Roots: s.Roots}
			}
		}
	}
	t.Fatalf("no file ends in %s", ending)
	return nil
}

func (h *home) read(t failer, s *session.Session, options conversation.Options) (events []event.Event) {
	t.Helper()
	for batch, err := range conversation.Events(context.Background(), h, s, options) {
		check(t, err)
		events = append(events, batch.Events...)
	}
	return events
}

func after(t failer, e event.Event) *tail.Cursor {
	t.Helper()
	cursor, err := tail.ParseCursor(e.Cursor)
	check(t, err)
	return cursor
}

// describe returns the events as text. It leaves out their cursors, which depend on where a tail began.
func describe(events []event.Event) string {
	var text strings.Builder
	for _, e := range events {
		fields := []string{e.Session, string(e.Kind), e.Type, e.Time.String(), e.Text, e.CallID, string(e.Input)}
		fmt.Fprintln(&text, strings.Join(fields, "|"), e.Changes, e.Subagent)
	}
	return text.String()
}
