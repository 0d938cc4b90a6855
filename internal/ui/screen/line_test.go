package screen

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
)

// lineOf returns a line whose cursor is where the text has a "|".
func lineOf(text string) Line {
	before, after, _ := strings.Cut(text, "|")
	return Line{Text: before + after, Cursor: len(before)}
}

func TestEditingALine(t *testing.T) {
	for _, test := range []struct{ before, keys, want string }{
		{"|", "\x7f\x17\x15\x0b\x04\x1b[D\x1b[C", "|"},
		{"a長|", "\x1b[D[]", "a[]|長"},
		{"a|長b", "\x06\x7f", "a|b"},
		{"a長|b", "\x02\x1b[3~", "a|b"},
		{"on|e", "\x01x\x05y", "xoney|"},
		{"on|e", "\x1b[Hx\x1b[Fy", "xoney|"},
		{"one two |three", "\x17", "one |three"},
		{"one two|", "\x1bb", "one |two"},
		{"|one two", "\x1b[1;5C", "one |two"},
		{"one| two", "\x15", "| two"},
		{"one| two", "\x0b", "one|"},
		{"one|", "\x16\t\x0c\x1b[A", "one|"},
	} {
		line := lineOf(test.before)
		for _, k := range newKeyboard(viewer).reader.decode([]byte(test.keys)) {
			line = line.Press(tea.KeyPressMsg(k.event.(uv.KeyPressEvent)))
		}
		if line != lineOf(test.want) {
			t.Errorf("%q after %q: got %+v, want %q", test.before, test.keys, line, test.want)
		}
	}
}

func TestALineTakesNoControlCharactersAndHasALimit(t *testing.T) {
	line := lineOf("a|d").Insert("b\r\n\t\x1b\u009bc")
	if line != lineOf("abc|d") {
		t.Errorf("got %+v", line)
	}
	if got := line.Insert(strings.Repeat("x", 1021)); got != line {
		t.Errorf("the line grew to %d bytes", len(got.Text))
	}
	if got := line.Insert(strings.Repeat("x", 1020)); len(got.Text) != 1024 {
		t.Errorf("the line has %d bytes", len(got.Text))
	}
}
