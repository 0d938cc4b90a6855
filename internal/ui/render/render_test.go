package render

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"ompkit/internal/session"
	"ompkit/internal/sys/printable"
	"ompkit/internal/testkit/awkward"
	"ompkit/internal/testkit/seeded"
)

func TestATableFitsAndKeepsItsColumnsStraight(t *testing.T) {
	columns := []Column{{Min: 4}, {Min: 4, KeepEnd: true, Optional: true}, {Right: true}}
	const narrowestUncut = 4 + len(gap) + len("|")
	seeded.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(1, 120).Draw(t, "width")
		var rows [][]Cell
		for range 4 {
			title := awkward.Text.Draw(t, "title")
			path := awkward.Text.Draw(t, "path")
			rows = append(rows, []Cell{{Text: title}, {Text: path}, {Text: "|"}})
		}
		lines := Table{Columns: columns, Width: width}.Lines(rows)
		for _, line := range lines {
			got := ansi.StringWidth(line)
			straight := strings.HasSuffix(line, "|") && got == ansi.StringWidth(lines[0])
			if got > width || !awkward.IsInert(line) || (width >= narrowestUncut && !straight) {
				t.Fatalf("at width %d:\n%s", width, strings.Join(lines, "\n"))
			}
		}
	})
}

func TestTheIDDoesNotDependOnHowATerminalJoinsEmoji(t *testing.T) {
	title := "Fix 👨\u200d👩\u200d👧 and 👍🏽 " + strings.Repeat("long ", 20)
	line := Titled("Resume ", &session.Session{Title: title, ShortID: "aaaa0001"}, 60)
	columns := 0
	for _, r := range line {
		columns += printable.Width(string(r))
	}
	if columns > 60 || !strings.HasSuffix(line, "aaaa0001") {
		t.Errorf("%q takes %d columns where nothing is joined", line, columns)
	}
}
