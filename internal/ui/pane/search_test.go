package pane

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"pgregory.net/rapid"

	"ompkit/internal/session"
	"ompkit/internal/session/event"
	"ompkit/internal/sys/printable"
	"ompkit/internal/testkit/seeded"
	"ompkit/internal/ui/render"
	"ompkit/internal/ui/transcript"
)

// show returns a pane whose whole history has come.
func show(events []event.Event, colour bool, width, height int) *stack {
	s := &stack{pane: Pane{Layout: transcript.Layout{Colour: colour, BreakCode: true, Location: time.UTC}}}
	m := s.push(&session.Session{ShortID: "aaaa"})
	s.Update(tea.WindowSizeMsg{Width: width, Height: height})
	m.receive(update{isHistory: true, events: events})
	m.hasAllHistory = true
	return s
}

// typeIn presses each key, and lets the search finish.
func typeIn(s *stack, keys string) {
	for _, r := range keys {
		key := tea.KeyPressMsg{Code: r, Text: string(r)}
		if r < ' ' {
			key.Text = ""
		}
		s.Update(key)
		for s.top().hasWork() {
			s.Update(searchTurn{})
		}
	}
}

func body(s *stack) string { return strings.Join(s.top().body(), "\n") }

// painted returns the ink of all that the window has in a style.
func painted(s *stack, style render.Style) (ink string) {
	run := regexp.MustCompile("\x1b\\[" + string(style) + "m([^\x1b]*)")
	for _, found := range run.FindAllStringSubmatch(body(s), -1) {
		ink += inkOf(found[1])
	}
	return ink
}

func said(text string) event.Event {
	return event.Event{Agent: "omp", Kind: event.Assistant, Type: event.Message, Text: text}
}

// samples has "grey 海象 N" nine times, numbered in order, in each of the ways in which text is shown.
var samples = []event.Event{
	{Agent: "omp", Kind: event.User, Type: event.Message, Text: "長い日本語の文章の中に隠れているgrey 海象 1です e\u0301"},
	{Agent: "omp", Kind: event.Assistant, Type: event.Thinking, Text: "hm\nis it grey 海象 2?"},
	said("# Title\n\nSome **bold grey 海象 3** and more\n\n> a quoted\n\n- item with `grey 海象 4`"),
	said("```\nfunc someLongName() { return \"grey 海象 5\" }\n```"),
	{
		Agent: "omp", Kind: event.Tool, Type: event.Call, Tool: "bash", CallID: "c", Text: "grep 'grey 海象 6'",
		Input: []byte(`{"why":"see grey 海象 7","command":"grep 'grey 海象 6'"}`),
	},
	said("meanwhile"),
	{
		Agent: "omp", Kind: event.Tool, Type: event.Result, CallID: "c",
		Text: strings.Repeat("output\n", 30) + "\x1b[31mgrey\x1b[m\t海象 8\r\nend",
	},
	{Agent: "omp", Kind: event.Status, Type: event.Context, Text: "hidden grey 海象 9"},
}

func TestTheCurrentMatchIsHighlightedWholeInEveryLayout(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		colour := rapid.Bool().Draw(t, "colour")
		size := func() tea.WindowSizeMsg {
			return tea.WindowSizeMsg{
				Width:  rapid.IntRange(20, 90).Draw(t, "width"),
				Height: rapid.IntRange(6, 30).Draw(t, "height"),
			}
		}
		first := size()
		s := show(samples, colour, first.Width, first.Height)
		m := s.top()
		typeIn(s, "g")
		m.finder = newFinder(&m.view, regexp.MustCompile(`grey\s海象 \d`))
		typeIn(s, "n")
		current, _ := matchStyles(colour)
		at := 0
		for range 30 {
			switch key := rapid.SampledFrom([]string{"n", "n", "N", "u", "/out\x1b", "resize"}).Draw(t, "key"); key {
			case "resize":
				s.Update(size())
			default:
				typeIn(s, key)
				at = (at + map[string]int{"n": 1, "N": 8}[key]) % 9
			}
			if got := painted(s, current); got != fmt.Sprint("grey海象", at+1) {
				t.Fatalf("match %d is shown as %q in\n%s", at+1, got, body(s))
			}
			if tally := m.finder.tally(); tally != fmt.Sprint(at+1, "/9") {
				t.Fatalf("match %d is counted as %s", at+1, tally)
			}
			for i, line := range m.body() {
				if printable.WithoutColour(line) != printable.WithoutColour(m.view.visible()[i]) {
					t.Fatalf("the highlight has changed the text of %q", line)
				}
			}
		}
	})
}

func TestEqualMatchesAreToldApart(t *testing.T) {
	output := event.Event{Agent: "omp", Kind: event.Tool, Type: event.Result, Text: strings.Repeat("ab\n", 8)}
	s := show([]event.Event{output}, false, 40, 30)
	typeIn(s, "/ab\r")
	current, other := matchStyles(false)
	isCurrent := func(line string) bool { return strings.Contains(line, current.Paint("ab")) }
	firstLine := slices.IndexFunc(s.top().body(), isCurrent)
	for nth := range 8 {
		if line := slices.IndexFunc(s.top().body(), isCurrent); line != firstLine+nth || line < 0 {
			t.Fatalf("match %d is on line %d of\n%s", nth+1, line, body(s))
		}
		typeIn(s, "n")
	}
	if got := painted(s, other); got != strings.Repeat("ab", 7) {
		t.Errorf("the other matches are shown as %q", got)
	}
}

func TestAHugeSessionIsLaidOutOnlyNearTheWindowAndAsAWhole(t *testing.T) {
	events := slices.Repeat(samples, 600)
	whole := transcript.Transcript{Layout: transcript.Layout{Width: 50, BreakCode: true, Location: time.UTC}}
	var want []string
	for _, e := range events {
		whole.Render(e, func(line string) { want = append(want, line) })
	}

	s := show(events, false, 50, 42)
	v := &s.top().view
	typeIn(s, "g")
	if !slices.Contains(v.isLaidOut, false) {
		t.Error("all of it was laid out")
	}
	for top := 0; top+v.height <= len(want); top += v.height {
		if !slices.Equal(v.visible(), want[top:top+v.height]) {
			t.Fatalf("at line %d the window is\n%s", top, body(s))
		}
		v.scroll(v.height)
	}
}

func TestNoTextOrKeyBreaksTheScreen(t *testing.T) {
	pieces := []string{
		"a", "A", " ", "\n", "\t", "\r\n", "海", "e\u0301", "👩‍💻", "\u200b", "\xff", "\x1b[2J", "\x1b[31m",
		"**", "`", "```\n", "| a | b |\n|-|-|\n", "> ", "- ", "│", "\\", "[a](b)",
	}
	seeded.Check(t, func(t *rapid.T) {
		someEvents := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) event.Event {
			e := rapid.SampledFrom(samples).Draw(t, "kind")
			e.Text = strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 30).Draw(t, "text"), "")
			e.Subagent = rapid.SampledFrom([]string{"", "", "one", "two"}).Draw(t, "sub-agent")
			return e
		}), 0, 6)
		s := show(nil, rapid.Bool().Draw(t, "colour"), 30, 5)
		m := s.top()
		m.view.layout.SubagentName = nil
		m.view.relayOut()
		for range 40 {
			switch rapid.IntRange(0, 6).Draw(t, "step") {
			case 0:
				m.receive(update{events: someEvents.Draw(t, "live")})
			case 1:
				s.Update(tea.WindowSizeMsg{Width: rapid.IntRange(1, 60).Draw(t, "width"), Height: 5})
			case 2:
				s.Update(tea.PasteMsg{Content: rapid.SampledFrom(pieces).Draw(t, "paste")})
			default:
				typeIn(s, rapid.SampledFrom([]string{"/", "/a\r", "\r", "\x1b", "\t", "n", "N", "u", "g", "G", "k"}).
					Draw(t, "keys"))
			}
			typeIn(s, "\x00")
			if plain := printable.WithoutColour(body(s) + m.footer()); strings.Contains(plain, "\x1b") {
				t.Fatalf("the screen has an escape sequence: %q", plain)
			}
			if width := printable.Width(m.footer()); width > m.view.layout.Width {
				t.Fatalf("the footer takes %d columns of %d", width, m.view.layout.Width)
			}
		}
	})
}
