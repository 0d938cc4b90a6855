package render

import (
	"bufio"
	"encoding/json"
	"os/exec"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"ompkit/internal/repo"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/testkit/seeded"
)

var awkward = rapid.Custom(func(t *rapid.T) string {
	pieces := rapid.SampledFrom([]string{
		"word", " ", "日本語", "é", "👩‍💻", "'", `"`, `\`, "$(x)", "`", "!", "~", "*", "#", "=", "{a,b}",
		"\t", "\n", "\r", "\x1b[31m", "\x1b]0;x\a", "\x7f", "\u009b", "\u202e", "\u2028", "\xff", "\u3000", "\u00a0", "%s", "-",
	})
	return strings.Join(rapid.SliceOfN(pieces, 0, 30).Draw(t, "pieces"), "")
})

func inert(s string) bool {
	return utf8.ValidString(s) && !strings.ContainsAny(s, "\t\n\r\x1b\a\x7f\u009b\u202e\u2028")
}

func TestAShellReadsBackWhatWasQuoted(t *testing.T) {
	for _, shell := range []string{"sh", "dash", "bash", "zsh", "fish"} {
		t.Run(shell, func(t *testing.T) {
			if _, err := exec.LookPath(shell); err != nil {
				t.Skip("it is not installed")
			}
			var words []string
			for seed := range 300 {
				word := awkward.Example(seed)
				if shell == "bash" || shell == "zsh" || !strings.HasSuffix(word, "\n") {
					words = append(words, word)
				}
			}
			line := Shell(words...)
			if !inert(line) {
				t.Errorf("%q can act on a terminal", line)
			}
			cmd := exec.Command(shell, "-c", `printf '%s\0' `+line)
			cmd.Env = []string{"HOME=" + t.TempDir(), "LANG=C.UTF-8"}
			output, err := cmd.Output()
			got := strings.Split(strings.TrimSuffix(string(output), "\x00"), "\x00")
			if err != nil || len(got) != len(words) {
				t.Fatalf("it read %d of %d words: %v", len(got), len(words), err)
			}
			for i, word := range words {
				if got[i] != word {
					t.Errorf("%s was read as %q, and not %q", Shell(word), got[i], word)
				}
			}
		})
	}
}

func TestATableFitsAndKeepsItsColumnsStraight(t *testing.T) {
	columns := []Column{{Min: 4}, {Min: 4, KeepEnd: true, Optional: true}, {Right: true}}
	seeded.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(1, 120).Draw(t, "width")
		var rows [][]Cell
		for range 4 {
			rows = append(rows, []Cell{{Text: awkward.Draw(t, "title")}, {Text: awkward.Draw(t, "path")}, {Text: "|"}})
		}
		lines := Table{Columns: columns, Width: width}.Lines(rows)
		for _, line := range lines {
			got := ansi.StringWidth(line)
			if got > width || !inert(line) || width >= 7 && (!strings.HasSuffix(line, "|") || got != ansi.StringWidth(lines[0])) {
				t.Fatalf("at width %d:\n%s", width, strings.Join(lines, "\n"))
			}
		}
	})
}

func TestARowIsJSONThatKeepsItsValues(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		s := &session.Session{
			Title: awkward.Draw(t, "title"), Cwd: "/hung", Roots: []*roots.Root{{}},
			Updated: time.UnixMilli(rapid.Int64Range(0, 4e12).Draw(t, "updated")),
		}
		var line strings.Builder
		out := bufio.NewWriter(&line)
		if err := JSONRow(out, session.Row{Session: s, Place: &repo.Place{State: repo.Unknown}}); err != nil || out.Flush() != nil {
			t.Fatal(err)
		}
		var got struct {
			Title, Cwd string
			Updated    time.Time
			Repo       *string
			Missing    *bool `json:"cwd_missing"`
		}
		err := json.Unmarshal([]byte(line.String()), &got)
		if err != nil || got.Title != string([]rune(s.Title)) || !got.Updated.Equal(s.Updated) || !inert(strings.TrimSuffix(line.String(), "\n")) {
			t.Fatalf("%s: %v", &line, err)
		}
		if got.Cwd != s.Cwd || got.Repo != nil || got.Missing != nil {
			t.Fatalf("a directory that did not answer is not unknown in %s", &line)
		}
	})
}

func TestTheIDDoesNotDependOnHowATerminalJoinsEmoji(t *testing.T) {
	line := Titled("Resume ", &session.Session{Title: "Fix 👨\u200d👩\u200d👧 and 👍🏽 " + strings.Repeat("long ", 20), ShortID: "aaaa0001"}, 60)
	columns := 0
	for _, r := range line {
		columns += Width(string(r))
	}
	if columns > 60 || !strings.HasSuffix(line, "aaaa0001") {
		t.Errorf("%q takes %d columns where nothing is joined", line, columns)
	}
}
