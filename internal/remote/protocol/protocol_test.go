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
const rowOfVersion1 = `{"rows":[["aaaa-1111","1111","Title","main","all.db/aaaa-1111",` +
	`1,1,1767268800000,1767272400000,1769947200000,0,1,2,` +
	`{"place":{"cwd":"/link","canonical":"/app/sub","state":1,"repo":"/main","worktree":"/app","near":true},` +
	`"root":{"provider":"claude","dir":"/root","profile":"work","label":"claude/work","container":"/root/all.db"},` +
	`"continued_in":"cccc","archived":true,"parent":"bbbb"}]]}`

// rowWith returns a first row with an ID, a provider and a root.
func rowWith(id, provider, root string) string {
	const row = `[%q,"","","","",1,1,0,0,0,0,0,0,{"place":{},"root":{"provider":%q,"dir":%q}}]`
	return fmt.Sprintf(row, id, provider, root)
}

const laterRow = `["a","","","","",1,1,0,0,0,0,0,0]`

// received returns a line as the first answer to a question.
func received(line string) (*Answer, error) {
	var answer Answer
	if err := json.Unmarshal([]byte(line), &answer); err != nil {
		return nil, err
	}
	return &answer, (&Origin{Machine: "devbox"}).Take(&answer)
}

func TestEveryKeyOfARowArrives(t *testing.T) {
	sent := wholeRow()
	line, err := json.Marshal(Answer{Rows: Rows{new(Packer).Pack(new(WholeOf(sent)))}})
	if err != nil || string(line) != rowOfVersion1 {
		t.Fatalf("the row is sent as %s: %v", line, err)
	}
	answer, err := received(rowOfVersion1)
	if err != nil {
		t.Fatal(err)
	}
	got := answer.Sessions[0]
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
	var packer Packer
	var origin Origin
	for i, cwd := range []string{"/a", "/b", "/a", "", "/b", ""} {
		row := packer.Pack(&Whole{Place: Place{Cwd: cwd}, Root: Root{Agent: "claude", Dir: "/r"}, Own: Own{ID: "a"}})
		if isRepeat := i > 0; (row.Root == nil) != isRepeat {
			t.Errorf("row %d is sent as %+v", i, row)
		}
		answer := Answer{Rows: Rows{row}}
		if err := origin.Take(&answer); err != nil || answer.Sessions[0].Cwd != cwd {
			t.Errorf("row %d arrives as %+v: %v", i, answer.Sessions, err)
		}
	}
}

func TestAnAnswerHasOnlySoManyRows(t *testing.T) {
	for count, passes := range map[int]bool{MaxRows: true, MaxRows + 1: false} {
		_, err := received(`{"rows":[` + rowWith("a", "p", "/r") + strings.Repeat(","+laterRow, count-1) + `]}`)
		if (err == nil) != passes {
			t.Errorf("%d rows give %v", count, err)
		}
	}
}

// malformed has answers that could crash a screen, break a line of output, or be taken for a flag.
var malformed = []string{
	`{"rows":[` + rowWith("a", "-x", "/r") + `]}`,
	`{"rows":[` + rowWith("a b", "p", "/r") + `]}`,
	`{"rows":[` + rowWith("a", "p", "-r") + `]}`,
	`{"rows":[` + rowWith("", "p", "/r") + `]}`,
	`{"rows":[` + laterRow + `]}`,
	`{"rows":[` + strings.Replace(rowWith("a", "p", "/r"), "0,{", "3,{", 1) + `]}`,
	`{"entry":{"row":` + rowWith("", "p", "") + `,"state":"closed"}}`,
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
		if answer, err := received(line); answer == nil || err == nil {
			t.Errorf("%s passes, or is no answer at all: %v", line, err)
		}
	}
}

func FuzzAnAnswerThatPassesCanBeShown(f *testing.F) {
	entry := `{"entry":{"row":` + rowWith("", "p", "") + `,"state":"idle","pane":"%1"}}`
	for _, line := range slices.Concat(malformed, []string{rowOfVersion1, entry}) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		answer, err := received(line)
		if err != nil {
			return
		}
		var shown bytes.Buffer
		out := bufio.NewWriter(&shown)
		switch {
		case len(answer.Sessions) > 0:
			row := answer.Sessions[0]
			shown.WriteString(render.View{}.Inspect(row))
			err = wire.JSONRow(out, &row)
		case answer.Entry != nil:
			err = wire.JSONEntry(out, answer.Open)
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
