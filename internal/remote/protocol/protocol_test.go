package protocol

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/sys/printable"
	"ompkit/internal/sys/repo"
	"ompkit/internal/ui/render"
	"ompkit/internal/ui/transcript"
	"ompkit/internal/wire"
)

// wholeRow has a value for each key of a public row.
func wholeRow() session.Row {
	at := time.Date(2026, time.January, 1, 12, 0, 0, 0, time.UTC)
	s := &session.Session{
		Agent: "claude", ID: "aaaa-1111", ShortID: "1111", Title: "Title", Created: at, Updated: at.Add(time.Hour),
		Archived: true, Headless: session.No, Life: session.Life{Running: session.Yes}, Parent: "bbbb",
		Recorded: session.Recorded[string]{Cwd: "/link", ContinuedIn: "cccc", Branch: "main"},
		Expiry:   session.Expiry{Expires: at.AddDate(0, 1, 0)},
		Path:     "/root/all.db/aaaa-1111", Container: "/root/all.db",
		Roots: []*roots.Root{{Agent: "claude", Dir: "/root", Profile: "work"}},
	}
	place := &repo.Place{Path: "/app/sub", State: repo.Present, Repo: "/main", Worktree: "/app"}
	return session.Row{Session: s, Place: place, Relation: session.SameRepo}
}

// rowOfVersion1 is wholeRow as every release with that version has to write it.
const rowOfVersion1 = `{"row":{"place":{"cwd":"/link","canonical":"/app/sub","cwd_missing":false,"repo":"/main",` +
	`"worktree":"/app","near":true},"root":{"provider":"claude","dir":"/root","profile":"work",` +
	`"label":"claude/work","container":"/root/all.db"},"id":"aaaa-1111","short_id":"1111","title":"Title",` +
	`"continued_in":"cccc","branch":"main","path":"all.db/aaaa-1111","created":1767268800000,` +
	`"updated":1767272400000,"expires":1769947200000,"running":true,"headless":false,"archived":true,"parent":"bbbb"}}`

var devbox = &Origin{Machine: "devbox"}

func TestEveryKeyOfARowArrives(t *testing.T) {
	sent := wholeRow()
	line, err := json.Marshal(Answer{Row: new(RowOf(sent))})
	if err != nil || string(line) != rowOfVersion1 {
		t.Fatalf("the row is sent as %s: %v", line, err)
	}
	var answer Answer
	if err := cmp.Or(json.Unmarshal(line, &answer), answer.Check()); err != nil {
		t.Fatal(err)
	}
	got := devbox.Row(answer.Row)
	for _, field := range session.Fields {
		valueIn := func(row *session.Row) string {
			switch {
			case field.Text != nil:
				return field.Text(row)
			case field.Time != nil:
				return field.Time(row).UTC().String()
			}
			return fmt.Sprint(field.Answer(row))
		}
		want := valueIn(&sent)
		if field.Key == "machine" {
			want = "devbox"
		}
		if want == "" || valueIn(&got) != want {
			t.Errorf("%s arrives as %q, want %q", field.Key, valueIn(&got), want)
		}
	}
}

func TestWhatIsLeftOutOfARowComesBack(t *testing.T) {
	var sender, receiver Repeats
	for i, cwd := range []string{"/a", "/b", "/a", "", "/b", ""} {
		row := Row{Place: Place{Cwd: cwd}, Root: Root{Agent: "claude"}}
		sender.LeaveOut(&row)
		if isRepeat := i > 0; (row.Root == Root{}) != isRepeat {
			t.Errorf("row %d is sent as %+v", i, row)
		}
		if err := receiver.PutBack(&row); err != nil || row.Place.Cwd != cwd || row.Root.Agent != "claude" {
			t.Errorf("row %d arrives as %+v: %v", i, row, err)
		}
	}
	if receiver.PutBack(&Row{PlaceNumber: 9}) == nil {
		t.Error("a number that no place has had passes")
	}
}

// malformed has answers that could crash a screen, break a line of output, or be taken for a flag.
var malformed = []string{
	`{"row":{"root":{"provider":"-x","dir":"/r"},"id":"a"}}`,
	`{"row":{"root":{"provider":"p","dir":"/r"},"id":"a b"}}`,
	`{"row":{"root":{"provider":"p","dir":"-r"},"id":"a"}}`,
	`{"row":{"root":{"provider":"p","dir":"/r"}}}`,
	`{"entry":{"root":{"provider":"p"},"state":"closed"}}`,
	`{"entry":{"state":"idle"}}`,
	`{"event":{"kind":"other"}}`,
	`{"event":{"kind":"usage"}}`,
	`{"event":{"kind":"tool","input":"ewo="}}`,
	`{"event":{"kind":"user","cursor":"a\nb"}}`,
	`{"event":{"kind":"user"},"match":{"text":"a","start":0,"end":2}}`,
	`{"finding":{"at":0,"event":{"kind":""}}}`,
	`{"mark":{"cursor":"\u001b"}}`,
	`{"launch":{"version":1,"id":"-x","state":"running"}}`,
}

func TestAMalformedAnswerIsRefused(t *testing.T) {
	for _, line := range malformed {
		var answer Answer
		if err := json.Unmarshal([]byte(line), &answer); err != nil || answer.Check() == nil {
			t.Errorf("%s passes, or is no answer at all: %v", line, err)
		}
	}
}

func FuzzAnAnswerThatPassesCanBeShown(f *testing.F) {
	const entry = `{"entry":{"root":{"provider":"p"},"state":"idle","pane":"%1"}}`
	for _, line := range slices.Concat(malformed, []string{rowOfVersion1, entry}) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		var answer Answer
		if json.Unmarshal([]byte(line), &answer) != nil || answer.Check() != nil {
			return
		}
		var shown bytes.Buffer
		out := bufio.NewWriter(&shown)
		var err error
		switch {
		case answer.Row != nil:
			row := devbox.Row(answer.Row)
			shown.WriteString(render.View{}.Inspect(row))
			err = wire.JSONRow(out, &row)
		case answer.Entry != nil:
			err = wire.JSONEntry(out, new(devbox.Entry(answer.Entry)))
		case answer.Event != nil:
			shown.WriteString(transcript.Layout{Location: time.UTC}.Excerpt(answer.Event, answer.Match))
			err = wire.JSONEvent(out, answer.Event)
		}
		if err := cmp.Or(err, out.Flush()); err != nil {
			t.Fatal(err)
		}
		if text := strings.ReplaceAll(shown.String(), "\n", ""); text != printable.Text(text) {
			t.Errorf("it is shown as %q", text)
		}
	})
}
