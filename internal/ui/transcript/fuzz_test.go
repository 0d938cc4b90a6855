package transcript

import (
	"strings"
	"testing"

	"ompkit/internal/session/event"
	"ompkit/internal/sys/printable"
)

// FuzzLayout checks that each line of any text is indented, fits its width, and cannot act on a terminal.
func FuzzLayout(f *testing.F) {
	f.Add("# a\n> - [x] **b** ~~c~~ `d`\n>\t1. [e](f \"g\") <h:i>\n\n---", uint8(0))
	f.Add("a|b\n:-:|-:\n`c|d`|長い題名長い題名長い題名|e\\|\n", uint8(4))
	f.Add("- ```go\n\ta\x1b[31m\r\n\u202e\xff 👩‍💻 e\u0301 "+strings.Repeat("x", 30), uint8(9))
	f.Fuzz(func(t *testing.T, said string, extraWidth uint8) {
		layout := Layout{Width: 20 + int(extraWidth), Colour: true, Unfold: extraWidth%2 == 0, BreakCode: true}
		for _, e := range []event.Event{
			{Kind: event.User, Type: event.Message, Text: said},
			{Kind: event.Assistant, Type: event.Message, Text: said},
			{Kind: event.Tool, Type: event.Result, Text: said, Changes: []event.Change{{Path: said, Diff: said}}},
		} {
			lines := layOut(layout, e)
			for _, line := range lines[min(1, len(lines)):] { // The first line is the heading.
				line = painted.ReplaceAllString(line, "$1")
				isIndented := line == "" || strings.HasPrefix(line, "  ")
				if !isIndented || line != printable.Text(line) || printable.Width(line) > layout.Width {
					t.Errorf("in %d columns, the %s's %q has the line %q", layout.Width, e.Kind, said, line)
				}
			}
		}
	})
}
