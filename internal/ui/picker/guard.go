package picker

import (
	"bytes"
	"regexp"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"ompkit/internal/ui/screen"
)

const ctrlT = 0x14

// A key that a person presses arrives alone, or at most with the moves just before it.
var pressed = regexp.MustCompile(`^(\x1b[\[O][AB]|\x0e|\x10)*[\r\n]$`)

// guard lets Enter through only when it means "the row that I am looking at":
// not before there is a list, and not as part of a paste or of keys typed ahead.
//
// Bindings cannot do this. fzf sees one key at a time, and whether its "result"
// event falls between a query and the Enter behind it is left to the scheduler.
type guard struct {
	mu      sync.Mutex
	armedAt time.Time // zero until there is a list
	pasting bool
	recent  []byte // enough to see a paste's marker that two reads have split
}

// shown notes that the list is on the screen.
func (g *guard) shown(now time.Time) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.armedAt.IsZero() {
		g.armedAt = now.Add(screen.ReactionTime)
	}
}

// filter returns what fzf is to receive of the bytes of one read.
func (g *guard) filter(burst []byte, now time.Time) []byte {
	g.mu.Lock()
	defer g.mu.Unlock()
	burst = screen.Replies.ReplaceAll(burst, nil) // fzf would take them for typing.
	deliberate := !g.armedAt.IsZero() && pressed.Match(burst)
	if deliberate && now.Before(g.armedAt) {
		deliberate, g.armedAt = false, now.Add(screen.ReactionTime)
	}
	var kept []byte
	for _, b := range burst {
		g.recent = append(g.recent[max(0, len(g.recent)-len(ansi.BracketedPasteStart)+1):], b)
		if bytes.Equal(g.recent, []byte(ansi.BracketedPasteStart)) {
			g.pasting = true
		} else if bytes.Equal(g.recent, []byte(ansi.BracketedPasteEnd)) {
			g.pasting = false
		}
		switch {
		case (b == '\r' || b == '\n') && !deliberate:
		case b == ctrlT && g.armedAt.IsZero(): // nobody has asked to see a conversation
		case g.pasting && b < ' ' && b != ansi.ESC: // whatever came next would not know that the paste goes on
		default:
			kept = append(kept, b)
		}
	}
	return kept
}
