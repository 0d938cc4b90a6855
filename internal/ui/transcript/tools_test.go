package transcript

import (
	"slices"
	"strings"
	"testing"

	"ompkit/internal/session/event"
)

func TestSubagentsAreToldApart(t *testing.T) {
	const first, second = "0199-aaaa1111", "0199-bbbb2222"
	tool := func(kind, session, text string) event.Event {
		e := event.Event{Session: session, Kind: event.Tool, Type: kind, Tool: "run", CallID: "1", Text: text}
		if session != "" {
			e.By = "Scout"
		}
		return e
	}
	start := tool(event.Call, "", "look")
	start.Subagent = first
	end := tool(event.Result, "", "found")
	end.Subagent = first

	got := layOut(Layout{SubagentName: func(*event.Event) string { return "Scout" }},
		start,
		event.Event{Session: first, By: "Scout", Kind: event.Status, Type: event.Task, Text: "Look\nhard"},
		tool(event.Call, first, "ls"),
		tool(event.Call, second, "pwd"),
		tool(event.Result, first, "a.go"),
		event.Event{Kind: event.Status, Type: "model_change", Text: "large"},
		end,
	)
	want := []string{
		"omp", "  ▸ run look", "    ↳ sub-agent Scout (aaaa1111)", "",
		"omp ↳ Scout (aaaa1111)", "  · task", "    Look", "    hard", "", "  ▸ run ls", "",
		"omp ↳ Scout (bbbb2222)", "  ▸ run pwd", "",
		"omp ↳ Scout (aaaa1111)", "  ◂ run ls", "    │ a.go", "",
		"omp", "  · model change: large", "  ◂ run look", "    │ found",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
	if got := layOut(Layout{}, start); !slices.Contains(got, "    ↳ sub-agent "+first) {
		t.Errorf("with no name, got %q", got)
	}
}

func TestAFoldNamesEveryChangedFile(t *testing.T) {
	change := event.Change{Path: "a", Op: event.Add, Diff: "--- /dev/null\n+++ a\n@@\n" + strings.Repeat("+++ x\n", 29)}
	result := event.Event{Kind: event.Tool, Type: event.Result, Changes: slices.Repeat([]event.Change{change}, 5)}
	got := strings.Join(layOut(Layout{}, result), "\n")
	counts := map[string]int{"add a  +29 -0": 5, "+++ x": 57, "… 10 more lines": 3, "… 30 more lines": 2}
	for line, want := range counts {
		if strings.Count(got, line) != want {
			t.Errorf("%q is not there %d times, in\n%s", line, want, got)
		}
	}
}
