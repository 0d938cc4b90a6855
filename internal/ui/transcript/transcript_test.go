package transcript

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"ompkit/internal/session/event"
	"ompkit/internal/testkit/seeded"
)

func layOut(layout Layout, events ...event.Event) (lines []string) {
	layout.Location = time.UTC
	t := Transcript{Layout: layout}
	for _, e := range events {
		e.Agent = "omp"
		t.Render(e, func(line string) { lines = append(lines, line) })
	}
	return lines
}

// text generates strings from the given pieces and some that are awkward to wrap.
func text(pieces ...string) *rapid.Generator[string] {
	pieces = append(pieces, " ", "  ", "\n", "word", "長い題名", "é", "👩‍💻")
	pieces = append(pieces, "-", "--flag", "- ", "1. ", strings.Repeat("x", 70))
	join := func(drawn []string) string { return strings.Join(drawn, "") }
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 40), join)
}

var (
	// painted matches text in one of our styles, which has to end on its line.
	painted = regexp.MustCompile(`\x1b\[[\d;]+m([^\x1b]*)\x1b\[m`)
	heading = regexp.MustCompile(`^(omp|you)(  \d\d:| ↳ \\x1b)`)
)

func TestEveryLineFitsAndIsInert(t *testing.T) {
	hostile := text("\x1b[31m", "\x1b]0;x\a", "\r", "\t", "\x9b", "\u202e", "\n```\n", "\n    ", "\n|",
		"*", "**", "`", "~~", "\n# ", "\n> ", "> - > - > - ", "\n- [x] ", "\n123456789. ", "\n---\n", "&#27;",
		"[a](b)", "|", "\na|b|c\n-|:-:|-:\n")
	shapes := []event.Event{
		{Kind: event.User, Type: event.Message},
		{Kind: event.Assistant, Type: event.Message},
		{Kind: event.Assistant, Type: event.Thinking},
		{Kind: event.Status, Type: event.Task, By: "\x1b[2J\nyou"},
		{Kind: event.Tool, Type: event.Call, Prose: true, Subagent: "\a\n"},
		{Kind: event.Tool, Type: event.Result, Changes: []event.Change{{}}},
		{Kind: event.Error, Type: event.Message},
		{Kind: event.Tool, Type: event.Call, Input: []byte(`{"\u001b":"\u0007\n\u001b[2J"}`)},
		{Kind: event.Tool, Type: event.Result, Failed: new(true)},
		{Kind: event.Status, Type: "model_change"},
		{Kind: event.Status, Type: event.Unsupported},
	}
	seeded.Check(t, func(t *rapid.T) {
		events := rapid.SliceOfN(rapid.SampledFrom(shapes), 10, 30).Draw(t, "events")
		minLines := 0
		for i := range events {
			events[i].Text = hostile.Draw(t, "text")
			events[i].Tool = hostile.Draw(t, "tool")
			if events[i].Changes != nil {
				change := event.Change{Op: event.Update, Path: events[i].Tool, Diff: hostile.Draw(t, "diff")}
				events[i].Changes = []event.Change{change}
			}
			events[i].Time = time.Unix(int64(i)*400, 0)
			// An event with no text may be hidden, but any other takes at least a line.
			if strings.TrimSpace(events[i].Text) != "" {
				minLines++
			}
		}
		layout := Layout{
			Width:     rapid.IntRange(20, 100).Draw(t, "width"),
			Unfold:    rapid.Bool().Draw(t, "unfold"),
			Colour:    rapid.Bool().Draw(t, "colour"),
			BreakCode: true,
		}
		lines := layOut(layout, events...)
		if len(lines) < minLines {
			t.Fatalf("%d events with text gave only %d lines", minLines, len(lines))
		}
		for _, line := range lines {
			if layout.Colour {
				line = painted.ReplaceAllString(line, "$1")
			}
			if line != "" && !strings.HasPrefix(line, "  ") && !heading.MatchString(line) {
				t.Fatalf("%q passes for a heading", line)
			}
			acts := strings.ContainsFunc(line, unicode.IsControl) || strings.Contains(line, "\u202e")
			if acts || ansi.StringWidth(line) > layout.Width {
				t.Fatalf("%q", line)
			}
		}
	})
}

func TestWrappingLosesNoText(t *testing.T) {
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	seeded.Check(t, func(t *rapid.T) {
		said := "a" + text().Draw(t, "text")
		layout := Layout{Width: rapid.IntRange(1, 100).Draw(t, "width")}
		lines := layOut(layout, event.Event{Kind: event.User, Type: event.Message, Text: said})
		if got := strings.Join(lines[1:], "\n"); squeeze(got) != squeeze(said) {
			t.Fatalf("got %q", got)
		}
	})
}

func TestCodeKeepsItsLines(t *testing.T) {
	long := strings.Repeat("a  b ", 20)
	for _, code := range [][]string{
		{"````md", "```", "\t" + long, "```", long, "````"},
		{"- ~~~", "  " + long, "  ~~~"},
		{"    " + long + "."},
		{"| " + long + "|"},
		{"https://example.com/a-very-long-path/with-hyphens"},
	} {
		said := strings.Join(code, "\r\n") + "\n" + long
		lines := layOut(Layout{Width: 30}, event.Event{Kind: event.Assistant, Type: event.Message, Text: said})
		for i := range code {
			code[i] = "  " + code[i]
		}
		if !slices.Equal(lines[1:1+len(code)], code) || len(lines) < len(code)+4 {
			t.Errorf("%q, with prose after it, became %q", code, lines)
		}
	}
}

func TestAResultSaysWhichCallItAnswers(t *testing.T) {
	call := func(id string) event.Event {
		return event.Event{Kind: event.Tool, Type: event.Call, Tool: "read", CallID: id, Text: id + ".go"}
	}
	result := func(id string) event.Event {
		return event.Event{Kind: event.Tool, Type: event.Result, CallID: id, Text: "in " + id}
	}
	got := layOut(Layout{}, call("a"), call("b"), result("a"), result("b"), call("c"), result("c"))
	want := []string{
		"omp",
		"  ▸ read a.go", "  ▸ read b.go",
		"  ◂ read a.go", "    │ in a",
		"  ◂ read b.go", "    │ in b",
		"  ▸ read c.go", "    │ in c",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAFoldShowsWhatMatters(t *testing.T) {
	output := "Wall time: 1 s\nOutput:\n" + strings.Join(strings.Split("abcdefghijkl", ""), "\n")
	for failed, want := range map[bool]string{false: "a|b|c|… 9 more lines", true: "a|b|c|… 4 more lines|h|i|j|k|l"} {
		var got []string
		result := event.Event{Kind: event.Tool, Type: event.Result, Text: output, Failed: &failed}
		for _, line := range layOut(Layout{}, result) {
			if text, ok := strings.CutPrefix(line, "    │ "); ok {
				got = append(got, text)
			}
		}
		if strings.Join(got, "|") != want {
			t.Errorf("failed %t: got %q", failed, got)
		}
	}
}
