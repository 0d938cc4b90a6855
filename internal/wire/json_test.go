package wire

import (
	"bufio"
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/sys/repo"
	"ompkit/internal/testkit/awkward"
	"ompkit/internal/testkit/seeded"
)

func TestARowIsJSONThatKeepsItsValues(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		s := &session.Session{
			Title:    awkward.Text.Draw(t, "title"),
			Recorded: session.Recorded[string]{Cwd: "/hung"},
			Roots:    []*roots.Root{{}},
			Updated:  time.UnixMilli(rapid.Int64Range(0, 4e12).Draw(t, "updated")),
		}
		var line strings.Builder
		out := bufio.NewWriter(&line)
		if err := JSONRow(out, &session.Row{Session: s, Place: &repo.Place{State: repo.Unknown}}); err != nil {
			t.Fatal(err)
		}
		if err := out.Flush(); err != nil {
			t.Fatal(err)
		}
		var got struct {
			Title, Cwd string
			Updated    time.Time
			Repo       *string
			Missing    *bool `json:"cwd_missing"`
		}
		if err := json.Unmarshal([]byte(line.String()), &got); err != nil {
			t.Fatalf("%s: %v", &line, err)
		}
		if got.Title != string([]rune(s.Title)) || !got.Updated.Equal(s.Updated) {
			t.Fatalf("the title or the time has changed in %s", &line)
		}
		if !awkward.IsInert(strings.TrimSuffix(line.String(), "\n")) {
			t.Fatalf("%q could act on a terminal", &line)
		}
		if got.Cwd != s.Cwd || got.Repo != nil || got.Missing != nil {
			t.Fatalf("a directory that did not answer is not unknown in %s", &line)
		}
	})
}

func TestManyRowsComeOutAsTheyDoOneByOne(t *testing.T) {
	var together, oneByOne strings.Builder
	all := bufio.NewWriter(&together)
	each := bufio.NewWriter(&oneByOne)
	rows := make([]session.Row, 5001)
	for i := range rows {
		s := &session.Session{ID: strconv.Itoa(i), Title: "\u009b", Roots: []*roots.Root{{}}}
		rows[i] = session.Row{Session: s, Place: &repo.Place{}}
		if err := JSONRow(each, &rows[i]); err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(JSONRows(all, rows), all.Flush(), each.Flush()); err != nil {
		t.Fatal(err)
	}
	if together.String() != oneByOne.String() {
		t.Errorf("got %d bytes, want %d, or other ones", together.Len(), oneByOne.Len())
	}
}
