package search

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/klauspost/compress/zstd"
	"pgregory.net/rapid"

	"ompkit/internal/adapter"
	"ompkit/internal/conversation"
	"ompkit/internal/conversation/tail"
	"ompkit/internal/machine/local"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/sys/environ"
	"ompkit/internal/testkit"
	"ompkit/internal/testkit/seeded"
)

// pieces are what texts and patterns are both made of, so that they often meet.
var pieces = []string{
	"zebra", "ZEBRA", "zeb", "ra", "kiosk", "\u212aio\u017fk", "straße", "STRAẞE",
	"σοφός", "ΣΟΦΌΣ", "привет", "ПРИВЕТ", "検索語", "𐐀𐐀", "𐐨𐐨",
	`"`, `\`, `\n`, `\u0041`, "\n", "\t", " ", "/", "<", "\x1b[31m", "4242", "message", "role", "image", "type", "user",
}

func text(t *rapid.T, most int) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, most).Draw(t, "pieces"), "")
}

// spell writes a string in one of the ways that JSON allows, and that an adapter with a [search] table does.
func spell(t *rapid.T, s string) string {
	escaped := rapid.SampledFrom([]string{"", "", "éßσп検𐐀𐐨", "/"}).Draw(t, "escaped")
	var spelled strings.Builder
	for _, r := range s {
		quoted, _ := json.Marshal(string(r))
		if !strings.ContainsRune(escaped, r) {
			spelled.Write(quoted[1 : len(quoted)-1])
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&spelled, `\u%04X`, unit)
		}
	}
	return `"` + spelled.String() + `"`
}

// records are templates by agent. TEXT stands for a JSON string, and NESTED for JSON inside such a string.
var records = map[string][]string{
	"omp": {
		`{"type":"message","id":"ID","message":{"role":"user",` +
			`"content":[{"type":"text","text":TEXT},{"type":"image"}]}}`,
		`{"type":"message","id":"ID","message":{"role":"assistant",` +
			`"content":[{"type":"toolCall","id":"c","name":"edit","arguments":{"zebra":[TEXT]}}]}}`,
		`{"type":"message","id":"ID","message":{"role":"assistant",` +
			`"content":[{"type":"toolCall","id":"c","name":"edit","arguments":{"type":TEXT}}]}}`,
		`{"type":"message","id":"ID","message":{"role":TEXT}}`,
	},
	"claude": {
		`{"type":"user","message":{"content":TEXT}}`,
		`{"type":"user","message":{"content":"<bash-stdout>zeb</bash-stdout><bash-stderr>ra</bash-stderr>"},` +
			`"unseen":TEXT}`,
		`{"type":"user","uuid":"repeated","message":{"content":TEXT}}`,
		`{"type":"queue-operation","operation":"enqueue","content":TEXT}` + "\n" +
			`{"type":"queue-operation","operation":"remove"}`,
		`{"type":"user","message":{"content":"shares a line"}}{"type":"user","message":{"content":TEXT}}`,
	},
	"codex": {
		`{"type":"event_msg","payload":{"type":"agent_message","message":TEXT}}`,
		`{"type":"response_item","payload":{"type":"function_call","name":"run","call_id":"c","arguments":NESTED}}`,
	},
}

// write makes a session of each agent, and a fork of Codex's. Either of Codex's files may be compressed.
func write(t *rapid.T, home string) {
	agentHomes := map[string]string{"omp": ".omp/agent", "claude": ".claude", "codex": ".codex"}
	var base []byte
	for i, agent := range []string{"omp", "claude", "codex", "codex"} {
		id := fmt.Sprintf("0000000%d-0000-7000-8000-000000000000", i)
		s := testkit.Session{Agent: agent, ID: id, Cwd: home, Start: time.Unix(1e9, 0)}
		if base != nil {
			s.Base = "00000002-0000-7000-8000-000000000000"
			s.BaseLength = len(base)
		}
		content := s.Bytes()
		for n := range rapid.IntRange(0, 3).Draw(t, "records") {
			said := spell(t, text(t, 4))
			nested, _ := json.Marshal(`{"cmd":` + said + `}`)
			template := rapid.SampledFrom(records[agent]).Draw(t, "record")
			record := strings.NewReplacer("TEXT", said, "NESTED", string(nested), "ID", fmt.Sprint(n)).Replace(template)
			content = append(content, record+"\n"...)
		}
		path := s.Path(filepath.Join(home, agentHomes[agent]))
		if agent == "codex" {
			base = content
			if rapid.Bool().Draw(t, "compressed") {
				path += ".zst"
				content = zstd.EncodeTo(nil, content)
			}
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, content, 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// drawPattern returns a pattern made of pieces, in one of the shapes that the prefilter tells apart.
func drawPattern(t *rapid.T) *Pattern {
	shapes := []string{"A", "A", "A|B", "A.*B", "(A)?B", "^A$", "(?i:A)B", "(A){0,2}(B)+"}
	shape := rapid.SampledFrom(shapes).Draw(t, "shape")
	a := regexp.QuoteMeta(text(t, 2))
	b := regexp.QuoteMeta(text(t, 1))
	pattern, err := Compile(strings.NewReplacer("A", a, "B", b).Replace(shape), rapid.Bool().Draw(t, "ignoreCase"))
	if err != nil {
		t.Fatal(err)
	}
	return pattern
}

func TestPrefilteringFindsExactlyWhatTheWholeTailHas(t *testing.T) {
	scratch := t.TempDir()
	var matched, passedOver int
	seeded.Check(t, func(t *rapid.T) {
		home, _ := os.MkdirTemp(scratch, "")
		write(t, home)
		kit, err := local.Open(environ.New(home, map[string]string{"HOME": home}), roots.Selector{})
		if err != nil || len(kit.Catalog().Sessions) != 4 {
			t.Fatal(err, kit.Catalog().Skipped)
		}
		for range 4 {
			pattern := drawPattern(t)
			adapters, _ := adapter.Builtin()
			reader := &tail.Reader{Agents: kit.Agents, Roots: kit.Roots, SameID: kit.Resolver().SameID}
			s := New(reader, adapters, pattern)
			for i, candidates := range s.Candidates(context.Background(), kit.Catalog().Sessions) {
				of := kit.Catalog().Sessions[i]
				var got []string
				for e, err := range s.Events(context.Background(), of, candidates) {
					if err != nil {
						t.Fatal(err)
					}
					got = append(got, e.Cursor)
				}
				want := unfiltered(t, s.reader, of, pattern)
				matched += len(want)
				if len(candidates) == 0 {
					passedOver++
				}
				if !slices.Equal(got, want) {
					content, _ := os.ReadFile(of.Path)
					content = bytes.ToValidUTF8(content, nil)
					t.Fatalf("%s: %d events, want %d, in\n%s", pattern.re, len(got), len(want), content)
				}
			}
		}
	})
	if matched < 100 || passedOver < 100 {
		t.Errorf("only %d events matched, and %d files were passed over", matched, passedOver)
	}
}

// unfiltered returns the cursors of the events that match when every record is decoded.
func unfiltered(t *rapid.T, reader conversation.Reader, s *session.Session, pattern *Pattern) (cursors []string) {
	for batch, err := range conversation.Events(context.Background(), reader, s, conversation.Options{}) {
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range batch.Events {
			if pattern.pick(s, &e) {
				cursors = append(cursors, e.Cursor)
			}
		}
	}
	return cursors
}
