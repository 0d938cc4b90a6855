package screen

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
)

const (
	// ReactionTime is how soon after a screen appears, or after a key that came too soon, a
	// key is taken for one that was meant for the screen before: tapped twice, or still held down.
	ReactionTime = 150 * time.Millisecond
	// repeatGap is longer than the time between two repeats of a key that is held down.
	repeatGap = 120 * time.Millisecond
	// noticingTime is how long a user takes to see that another row has got the focus by itself.
	noticingTime = 600 * time.Millisecond
	// typingPause is how long a user has to stop typing before letters are commands again.
	typingPause = time.Second
)

// recipient is the kind of program that is reading the keys.
type recipient int

const (
	viewer   recipient = iota // A viewer is a model in which no key can do harm.
	launcher                  // A launcher is a model in which letters are commands, and some keys launch.
	list                      // A list is a model in which letters search and Enter launches.
)

// Guard decides whether a key was meant, so that no accident launches an agent. It has all the rules:
//
//   - The repeats of an Enter that is held down reach no program (isHeldEnter).
//   - Text that is pasted or typed ahead is no command, but a burst of moves is (markText, isText).
//   - Keys that come behind a Tab are kept for the list that the Tab opens (filter, handTo).
//   - A list gets an Enter only if it was pressed (forList).
//   - A key launches nothing in a screen's first moment (isTooSoon), nor in the middle of a word (Judge).
//   - A key launches nothing just after the row that it would act on has been replaced (Replaced, Judge).
//
// Most rules are applied as the keys are read. Only a model knows what a key would do in it and when its own screen
// changes, so it calls Shown and asks Judge. The zero Guard is ready for use.
type Guard struct {
	mu        sync.Mutex
	recipient recipient
	behindTab burst
	// arrivedAt is when the keys that were last passed on came from the terminal. It is zero until some have come.
	arrivedAt time.Time

	// armedAt is when the user can first have reacted to the screen. It is zero until the screen is shown.
	armedAt time.Time
	// noticedAt is when the user can first have seen that the focused row was replaced.
	noticedAt time.Time
	// typingUntil is when letters stop being the rest of a word.
	typingUntil time.Time

	lastEnterAt time.Time
	// otherKeyCame is false at first, since the Enter that started the program may be held.
	otherKeyCame bool
}

// Shown notes that the user has been given another screen to look at.
func (g *Guard) Shown(now time.Time) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.armedAt = now.Add(ReactionTime)
}

// Replaced notes that the focus is on another row than before, although the user did nothing.
func (g *Guard) Replaced(now time.Time) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.noticedAt = now.Add(noticingTime)
}

// Press is what a key would do in the model that has received it.
type Press struct {
	Launches bool // The key launches, or makes a choice that can lead to a launch.
	Letter   bool // The key is a letter, and the model takes letters for commands.
}

// Verdict says whether a model is to obey a key, and if not, why.
type Verdict int

// These are the verdicts.
const (
	Meant       Verdict = iota // The model is to obey the key.
	TooSoon                    // The key was meant for the screen before.
	PartOfWord                 // The user is typing as if to search.
	RowReplaced                // The key was meant for the row that had the focus a moment ago.
)

// Judge decides about a key that has reached a model. A key that is refused prolongs the refusal, and one that is
// meant ends the word that was being typed.
//
// The key is judged by when it came from the terminal, since an Enter can spend most of the reaction time waiting in
// isHeldEnter. The present time stands in only for a model whose keys do not come through a Screen.
func (g *Guard) Judge(press Press, now time.Time) Verdict {
	g.mu.Lock()
	defer g.mu.Unlock()
	arrived := cmp.Or(g.arrivedAt, now)
	if (press.Launches || press.Letter) && arrived.Before(g.typingUntil) {
		g.typingUntil = arrived.Add(typingPause)
		return PartOfWord
	}
	if press.Launches && arrived.Before(g.noticedAt) {
		return RowReplaced
	}
	if press.Launches && g.isTooSoon(arrived) {
		// A key that is older than the screen must not cut the screen's first moment short.
		if prolonged := arrived.Add(ReactionTime); prolonged.After(g.armedAt) {
			g.armedAt = prolonged
		}
		return TooSoon
	}
	g.typingUntil = time.Time{}
	return Meant
}

// BeginWord notes a letter that is no command. The user may be typing as if to search, and the u of "auth" must not
// start the sandbox.
func (g *Guard) BeginWord(now time.Time) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.typingUntil = now.Add(typingPause)
}

// IsTyping reports whether a letter would now be taken for part of a word.
func (g *Guard) IsTyping(now time.Time) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return now.Before(g.typingUntil)
}

func (g *Guard) isTooSoon(now time.Time) bool { return now.Before(g.armedAt) }

// handTo begins the turn of a program that has not shown anything yet. For a list, it returns what is to be typed
// into it of the keys that came behind the last Tab.
func (g *Guard) handTo(next recipient) (typedAhead burst) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.recipient = next
	g.armedAt = time.Time{}
	g.noticedAt = time.Time{}
	g.arrivedAt = time.Time{}
	if next == list {
		typedAhead = g.forList(g.behindTab, time.Time{})
	}
	g.behindTab = nil
	return typedAhead
}

// typedAhead returns what a list that has not been shown yet is to receive of a burst.
func (g *Guard) typedAhead(keys burst) burst {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.forList(keys, time.Time{})
}

// isHeldEnter reports whether a burst is the repeat of an Enter that is held down, on whichever screen it arrives.
//
// The first repeat comes half a second or more after the press, and looks like a press of its own.
// Only the next one gives it away. So an Enter that may be a repeat waits a moment for what follows it.
// It cannot be one if another key has come since the last Enter, as that stops the repeating.
func (g *Guard) isHeldEnter(keys burst, now time.Time, moreComes func(within time.Duration) bool) bool {
	typed := slices.DeleteFunc(slices.Clone(keys), key.isReply)
	if len(typed) == 0 {
		return false
	}
	onlyEnters := !slices.ContainsFunc(typed, func(k key) bool { return !k.isEnter() })
	endsWithEnter := typed[len(typed)-1].isEnter()

	g.mu.Lock()
	mayBeHeld := onlyEnters && !g.otherKeyCame
	followsClosely := now.Sub(g.lastEnterAt) < repeatGap
	g.otherKeyCame = !endsWithEnter
	if endsWithEnter {
		g.lastEnterAt = now
	}
	g.mu.Unlock() // The lock is not held during the wait, so that a screen can be shown meanwhile.

	return mayBeHeld && (len(typed) > 1 || followsClosely || moreComes(repeatGap))
}

// filter returns what the present recipient is to receive of a burst.
func (g *Guard) filter(keys burst, now time.Time) []byte {
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(keys) > 0 {
		g.arrivedAt = now
	}
	switch {
	case g.recipient == viewer:
		return keys.bytes()
	case g.recipient == list:
		return g.forList(keys, now).bytes()
	case len(keys) > 0 && keys[0].is("tab"):
		g.behindTab = keys[1:]
		return keys[0].bytes
	default:
		return markText(keys)
	}
}

// forList lets Enter through only when it means "the row that I am looking at":
// not before there is a list, and not as part of a paste or of keys typed ahead.
// A model cannot tell that, since it sees one key at a time.
func (g *Guard) forList(keys burst, now time.Time) burst {
	keys = slices.DeleteFunc(keys, key.isReply) // A reply must not make a pressed Enter look like part of a burst.
	shown := !g.armedAt.IsZero()
	if shown && isPressedEnter(keys) {
		if !g.isTooSoon(now) {
			return keys
		}
		g.armedAt = now.Add(ReactionTime)
	}
	return slices.DeleteFunc(keys, func(k key) bool {
		switch {
		case k.pasted:
			// A control key could close the list, and whatever came next would not know that the paste goes on.
			return bytes.ContainsFunc(k.bytes, func(r rune) bool { return r < ' ' && r != ansi.ESC })
		case k.is("ctrl+t"):
			// Nobody can ask to read a conversation before seeing the list.
			return !shown
		default:
			// An Enter inside a sequence that is never finished could still come out as a key.
			return k.isEnter() || bytes.ContainsAny(k.bytes, "\r\n")
		}
	})
}

// isPressedEnter reports whether a burst is an Enter as a person presses it: alone, or with the moves just before it.
func isPressedEnter(keys burst) bool {
	for i, k := range keys {
		if !k.is("up", "down", "ctrl+p", "ctrl+n") {
			return k.isEnter() && i == len(keys)-1
		}
	}
	return false
}

// markText marks the text in a burst as a paste. Some terminals do not mark a paste, and none marks what was typed
// ahead. Its letters would be taken for commands, and its newline for a launch.
func markText(keys burst) []byte {
	endsRun := func(k key) bool { return k.pasted || k.bytes[0] == ansi.ESC }
	var marked []byte
	for len(keys) > 0 {
		length := slices.IndexFunc(keys, endsRun)
		if length < 0 {
			length = len(keys)
		}
		if length == 0 {
			marked = append(marked, keys[0].bytes...)
			keys = keys[1:]
			continue
		}
		run := string(keys[:length].bytes())
		if isText(run) {
			run = ansi.BracketedPasteStart + run + ansi.BracketedPasteEnd
		}
		marked = append(marked, run...)
		keys = keys[length:]
	}
	return marked
}

// isText reports whether a run of keys is more than a person presses at once. Over a slow link
// keys do come together, so any number of moves are let through, and a few others that start or clear nothing.
func isText(run string) bool {
	const few = 3
	const startsOrClears = "\r\nux"
	printable := strings.ContainsFunc(run, func(r rune) bool { return r >= ' ' && r != ansi.DEL })
	if len(run) == 1 || !printable || isMoves(run) {
		return false
	}
	return len(run) > few || strings.ContainsAny(run, startsOrClears)
}

// isMoves reports whether a run is the keys that move and turn, and perhaps one more that opens or closes something.
func isMoves(run string) bool {
	const moves = "hjkl"
	const opensOrCloses = " /?\tbcprvq"
	last := strings.TrimLeft(run, moves)
	return last == "" || len(last) == 1 && last != run && strings.Contains(opensOrCloses, last)
}
