package transcript

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"ompkit/internal/session/event"
	"ompkit/internal/testkit/seeded"
	"ompkit/internal/ui/render"
)

// reply returns the lines of a reply in colour, without their heading and margin.
func reply(width int, text string) (lines []string) {
	said := event.Event{Kind: event.Assistant, Type: event.Message, Text: text}
	for _, line := range layOut(Layout{Width: width, Colour: true}, said)[1:] {
		lines = append(lines, strings.TrimPrefix(line, "  "))
	}
	return lines
}

func TestAReplyIsStyled(t *testing.T) {
	// A style is spelled {1:text}. The faint one depends on the terminal, and is spelled 2 on any.
	spell := strings.NewReplacer("\x1b["+string(render.Faint)+"m", "{2m", "\x1b[m", "}", "\x1b[", "{")
	styleEnd := regexp.MustCompile(`(\{[\d;]+)m`)
	for typed, want := range map[string]string{
		"## Plan\n### Step":                  "{1;4:Plan}\n\n{1:Step}",
		"*a* **b `c`** ~~d~~ ~/e \\*":        "{3:a} {1:b }{1;36:c} {9:d} ~/e *",
		"**one two three four five six**":    "{1:one two three four}\n{1:five six}",
		"**長い題名長い題名長い題名**":                   "{1:長い題名長い題名長い}\n{1:題名}",
		"[a](http://b) <http://c>":           "{4:a}{2: (http://b)}\n{4:http://c}",
		"<b>a</b> &lt;\n[c]: d":              "<b>a</b> &lt;\n[c]: d",
		"3. one two three four five\n   - a": "3. one two three\n   four five\n   • a",
		"- [x] a\n- [ ] b":                   "{32:☑} {2:a}\n☐ b",
		"> a\n>\n> b":                        "▎ {3:a}\n▎\n▎ {3:b}",
		"~~~go\n\t**a**":                     "{2:```go}\n{36:\t**a**}\n{2:```}",
	} {
		got := styleEnd.ReplaceAllString(spell.Replace(strings.Join(reply(22, typed), "\n")), "$1:")
		if got != want {
			t.Errorf("%q became %q", typed, got)
		}
	}
}

func TestATableFitsItsWidth(t *testing.T) {
	const table = "| Name | What it does |\n|--:|---|\n| `a|b` | joins the one and the other | all |\n| 長い |"
	rule := func(width int) string { return "─────┼" + strings.Repeat("─", width) }
	for width, want := range map[int][]string{
		50: {"Name │ What it does", rule(34), " a|b │ joins the one and the other | all", "長い │"},
		26: {"Name │ What it does", rule(18), " a|b │ joins the one and", "     │ the other | all", "長い │"},
		20: {"Name: a|b", "What it does:", "joins the one and", "the other | all", "", "Name: 長い"},
	} {
		if got := ansi.Strip(strings.Join(reply(width, table), "\n")); got != strings.Join(want, "\n") {
			t.Errorf("in %d columns:\n%s", width, got)
		}
	}
}

// The pane finds a match's line by counting a word, and so needs every word once and in its place.
func TestStylingKeepsTheWordsInOrder(t *testing.T) {
	marked := text("W", " W ", "W\n", "*", "**", "`", "~~", "\n# ", "\n> ", "\n- [x] ", "\n```", "\n    ", "\t", "\n\n",
		"[W](W 'W')", "![W](W)", "[", "](", ")", "<a:W>", "<", "\n[W]: W\n", "\\", "\n===", "\n---")
	word := regexp.MustCompile(`w\d+w`)
	seeded.Check(t, func(t *rapid.T) {
		said := marked.Draw(t, "text") + "W"
		for i := 0; strings.Contains(said, "W"); i++ {
			said = strings.Replace(said, "W", fmt.Sprintf("w%dw", i), 1)
		}
		shown := ansi.Strip(strings.Join(reply(rapid.IntRange(1, 100).Draw(t, "width"), said), ""))
		shown = strings.NewReplacer(" ", "", "▎", "").Replace(shown)
		if !slices.Equal(word.FindAllString(shown, -1), word.FindAllString(said, -1)) {
			t.Fatalf("%q became %q", said, shown)
		}
	})
}
