package screen

import (
	"io"
	"strings"
	"unicode"

	"ompkit/internal/sys/printable"

	tea "charm.land/bubbletea/v2"
	"golang.org/x/term"
)

// Line is a line of text that the user edits.
//
// The editing is that of golang.org/x/term. Bubbles' textinput would link Lip Gloss, which runs "tmux info" while it
// is initialised, and a clipboard package that searches PATH. Every command would pay for both, screen or not.
type Line struct {
	Text string
	// Cursor is the offset in bytes at which text is inserted.
	Cursor int
}

// editingKeys maps Bubble Tea's names for keys to the bytes by which the editor knows them.
var editingKeys = map[string]string{
	"left": "\x1b[D", "ctrl+b": "\x1b[D",
	"right": "\x1b[C", "ctrl+f": "\x1b[C",
	"alt+left": "\x1b[1;3D", "ctrl+left": "\x1b[1;3D", "alt+b": "\x1b[1;3D",
	"alt+right": "\x1b[1;3C", "ctrl+right": "\x1b[1;3C", "alt+f": "\x1b[1;3C",
	"home": "\x1b[H", "ctrl+a": "\x1b[H",
	"end": "\x1b[F", "ctrl+e": "\x1b[F",
	"backspace": "\x7f", "shift+backspace": "\x7f", "ctrl+h": "\x7f",
	"delete": "\x1b[3~", "ctrl+d": "\x1b[3~",
	"ctrl+w": "\x17", "alt+backspace": "\x17",
	"ctrl+u": "\x15",
	"ctrl+k": "\x0b",
}

// Press returns the line as it is after a key.
func (l Line) Press(key tea.KeyPressMsg) Line {
	if sequence, edits := editingKeys[key.String()]; edits {
		return l.edit(sequence)
	}
	return l.Insert(key.Text)
}

// Insert returns the line with text at its cursor. Control characters are left out, and text that would make the line
// too long is refused as a whole.
func (l Line) Insert(text string) Line {
	const maxBytes = 1024
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return -1
		}
		return r
	}, text)
	if len(l.Text)+len(text) > maxBytes {
		return l
	}
	return Line{Text: l.Text[:l.Cursor] + text + l.Text[l.Cursor:], Cursor: l.Cursor + len(text)}
}

// Behind draws the line in a width, behind a prompt that may be styled. It keeps the
// cursor in view, with some of what follows it, however long the text is.
func (l Line) Behind(prompt string, width int) string {
	const cursor = "▏"
	room := max(width-printable.Width(prompt+cursor), 1)
	before := printable.Text(l.Text[:l.Cursor])
	after := printable.Clip(l.Text[l.Cursor:], max(room-printable.Width(before), room/3))
	before = printable.ClipStart(before, max(room-printable.Width(after), 1))
	return prompt + before + cursor + after
}

// edit has an editor apply one key to the line. The editor gives access to its line only in a callback for keys that
// it does not know. So one such key before the real one loads the line, and another after it saves the result.
func (l Line) edit(sequence string) Line {
	const load, save = '[', ']'
	editor := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{strings.NewReader(string(load) + sequence + string(save)), io.Discard}, "")
	editor.AutoCompleteCallback = func(text string, cursor int, key rune) (string, int, bool) {
		if key == save {
			l = Line{Text: text, Cursor: cursor}
		}
		return l.Text, l.Cursor, true
	}
	_, _ = editor.ReadLine() // There is no Enter among the keys, so the only outcome is the end of the input.
	return l
}
