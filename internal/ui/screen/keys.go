package screen

import (
	"bytes"
	"os"
	"regexp"
	"slices"
	"sync/atomic"

	"github.com/charmbracelet/x/ansi"
)

// keys is the terminal with every paste marked as one. Some terminals do not mark them, and nor is
// what was typed ahead. Its letters would be taken for commands, and its newline for a launch.
type keys struct {
	*os.File
	filter    func(burst []byte) []byte
	marksText bool
	pasting   bool // the terminal has marked the start of a paste, and not yet its end
	// afterTab is the rest of a read that began with that key, which opens another program.
	afterTab atomic.Pointer[[]byte]
}

var pasteStart, pasteEnd = []byte(ansi.BracketedPasteStart), []byte(ansi.BracketedPasteEnd)

func (k *keys) Read(buffer []byte) (int, error) {
	n, err := k.File.Read(buffer[:max(len(buffer)-len(pasteStart)-len(pasteEnd), 1)])
	burst := k.filter(buffer[:n])
	if !k.marksText {
		return len(burst), err
	}
	if rest, found := bytes.CutPrefix(burst, []byte{'\t'}); found && !k.pasting {
		k.afterTab.Store(new(slices.Clone(rest)))
		return 1, err
	}
	return copy(buffer, k.mark(burst)), err
}

func (k *keys) mark(burst []byte) []byte {
	wasPasting := k.pasting
	if start, end := bytes.LastIndex(burst, pasteStart), bytes.LastIndex(burst, pasteEnd); start != end {
		k.pasting = start > end
	}
	text, _, _ := bytes.Cut(burst, []byte{ansi.ESC})
	if wasPasting || !isText(text) {
		return burst
	}
	return slices.Concat(pasteStart, text, pasteEnd, burst[len(text):])
}

// moves matches a run of the keys that move and turn, and perhaps one more that only opens or closes something.
var moves = regexp.MustCompile(`^[hjkl]+[ /?\tprvq]?$`)

// isText reports whether the bytes of one read are more than a person presses at once. Over a slow link
// keys do come together, so any number of moves are let through, and a few others that start or clear nothing.
func isText(burst []byte) bool {
	if moves.Match(burst) {
		return false
	}
	const few = 3
	printable := bytes.ContainsFunc(burst, func(r rune) bool { return r >= ' ' && r != ansi.DEL })
	return len(burst) > 1 && printable && (len(burst) > few || bytes.ContainsAny(burst, "\r\nux"))
}
