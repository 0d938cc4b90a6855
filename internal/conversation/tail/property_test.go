package tail_test

import (
	"bytes"
	"context"
	"iter"
	"os"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"ompkit/internal/conversation"
	"ompkit/internal/session/event"
	"ompkit/internal/testkit"
	"ompkit/internal/testkit/seeded"
)

// A session arrives in pieces cut at any byte. The follower is now and then
// restarted from any cursor that it has given. OMP now and then rewrites, and Claude repeats records.
func TestPiecesAndRestartsGiveOneCleanRead(t *testing.T) {
	h := newHome(t)
	for agent, ending := range map[string]string{"claude": "000000000002", "omp": "015b", "codex": "6fb54a"} {
		t.Run(agent, func(t *testing.T) {
			s := h.file(t, agent, ending)
			whole, err := os.ReadFile(s.Path)
			check(t, err)
			want := h.read(t, s, conversation.Options{})
			if len(want) < 5 {
				t.Fatalf("the sample has only %d events", len(want))
			}
			header := regexp.MustCompile(`\A(.*\n){2}`).Find(whole)

			seeded.Check(t, func(t *rapid.T) {
				check(t, os.WriteFile(s.Path, header, 0o666))
				var got []event.Event
				options := conversation.Options{Follow: true, Poll: time.Millisecond, NoNotify: true}
				next, stop := iter.Pull2(conversation.Events(context.Background(), h, s, options))
				defer func() { stop() }()
				catchUp := func() {
					for {
						batch, err, ok := next()
						if !ok {
							t.Fatal("the follower ended without an error")
						}
						check(t, err)
						got = append(got, batch.Events...)
						if batch.CaughtUp {
							return
						}
					}
				}
				catchUp()

				rest := whole[len(header):]
				if agent == "claude" {
					rest = withRepeats(t, rest)
				}
				for len(rest) > 0 {
					size := rapid.IntRange(1, 300).Draw(t, "bytes")
					size += rapid.IntRange(0, 4).Draw(t, "eighths") * len(whole) / 8
					size = min(size, len(rest))
					check(t, testkit.Append(s.Path, rest[:size]))
					rest = rest[size:]
					if agent == "omp" && rapid.Bool().Draw(t, "rewrite") {
						rewrite(t, s.Path)
					}
					if len(got) > 0 && rapid.Bool().Draw(t, "restart") {
						stop()
						got = got[:rapid.IntRange(1, len(got)).Draw(t, "kept")]
						options.After = after(t, got[len(got)-1])
						next, stop = iter.Pull2(conversation.Events(context.Background(), h, s, options))
					}
					catchUp()
				}
				if describe(got) != describe(want) {
					t.Fatalf("got:\n%swant:\n%s", describe(got), describe(want))
				}
			})
		})
	}
}

// withRepeats returns some lines of Claude's, with a few messages written again
// somewhere later. Each of those may share its line with the record before it.
func withRepeats(t *rapid.T, data []byte) []byte {
	lines := slices.Collect(bytes.Lines(data))
	var messages [][]byte
	var all []byte
	for _, line := range lines {
		all = append(all, line...)
		if kind := gjson.GetBytes(line, "type").Str; kind == "user" || kind == "assistant" {
			messages = append(messages, line)
		}
		if len(messages) == 0 || rapid.IntRange(0, 5).Draw(t, "repeat") > 0 {
			continue
		}
		if rapid.Bool().Draw(t, "glued") {
			all = bytes.TrimSuffix(all, []byte("\n"))
		}
		all = append(all, rapid.SampledFrom(messages).Draw(t, "repeated")...)
	}
	return all
}

// rewrite replaces a file with one in which every whole record is longer, and so has moved.
func rewrite(t failer, path string) {
	data, err := os.ReadFile(path)
	check(t, err)
	longer := bytes.ReplaceAll(data, []byte("}\n"), []byte(",\"errorId\":0}\n"))
	check(t, os.WriteFile(path+".tmp", longer, 0o666))
	check(t, os.Rename(path+".tmp", path))
}

// This test tries every event of every sample, so it needs no seed.
func TestAnyCursorAndAnyCountGiveTheRest(t *testing.T) {
	h := newHome(t)
	tried := map[string]int{}
	for _, s := range h.Kit.Catalog().Sessions {
		all := h.read(t, s, conversation.Options{})
		tried[s.Agent] += len(all)
		for i, e := range all {
			rest := all[i+1:]
			want := describe(rest)
			if got := describe(h.read(t, s, conversation.Options{After: after(t, e)})); got != want {
				t.Fatalf("%s after event %d:\n%swant:\n%s", s.Path, i, got, want)
			}
			if got := describe(h.read(t, s, conversation.Options{Last: new(len(rest))})); got != want {
				t.Fatalf("%s, the last %d:\n%swant:\n%s", s.Path, len(rest), got, want)
			}
		}
	}
	for _, agent := range []string{"omp", "claude", "codex"} {
		if tried[agent] < 50 {
			t.Errorf("the samples of %s have only %d events", agent, tried[agent])
		}
	}
}
