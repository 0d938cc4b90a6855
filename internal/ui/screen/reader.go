package screen

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"sync"
	"time"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/sys/unix"
)

// escapeWait is how long an Esc waits to see whether it is the start of another key's sequence.
const escapeWait = 25 * time.Millisecond

// key is one thing that the terminal has sent: a key, a click, a paste's marker or a reply.
type key struct {
	bytes []byte
	event uv.Event
	// pasted is true between the markers that the terminal puts around a paste.
	pasted bool
}

// is reports whether the key was pressed and has one of the names, which are Bubble Tea's.
func (k key) is(names ...string) bool {
	press, isPress := k.event.(uv.KeyPressEvent)
	return isPress && !k.pasted && slices.Contains(names, press.String())
}

// isEnter is true of a line feed too, which is what an Enter becomes when it is typed ahead in a shell.
func (k key) isEnter() bool { return k.is("enter", "ctrl+j") }

// isReply reports whether the terminal is answering a question of Bubble Tea's. Over a slow link the answer comes
// late, and reaches the next screen.
func (k key) isReply() bool {
	switch k.event.(type) {
	case uv.ModeReportEvent, uv.PrimaryDeviceAttributesEvent, uv.KeyboardEnhancementsEvent:
		return true
	}
	return false
}

// burst is the keys that arrived in one read. What a key came with is the best sign of whether a person pressed it.
type burst []key

func (b burst) bytes() []byte {
	var all []byte
	for _, k := range b {
		all = append(all, k.bytes...)
	}
	return all
}

// reader turns what is read from the terminal into bursts. One reader serves all the screens of a visit, so that it
// can follow a sequence or a paste from one read to the next.
type reader struct {
	// moreComes waits for a limited time for the terminal to have input, and reads none.
	moreComes func(within time.Duration) bool

	mu         sync.Mutex
	decoder    uv.EventDecoder
	unfinished []byte
	pasting    bool
}

// decode returns the keys that one read completes. It keeps back a key of which only the start has come.
func (r *reader) decode(read []byte) burst {
	r.mu.Lock()
	defer r.mu.Unlock()
	var keys burst
	// The decoder reaches one byte past a click that begins with the 8-bit form of CSI, and so needs room there.
	rest := slices.Grow(slices.Concat(r.unfinished, read), 1)
	for len(rest) > 0 {
		length, event := r.decoder.Decode(untilNextEscape(rest))
		if r.isUnfinished(rest, length, event) {
			break
		}
		next := key{bytes: rest[:length], event: event}
		switch event.(type) {
		case uv.PasteStartEvent:
			r.pasting = true
		case uv.PasteEndEvent:
			r.pasting = false
		default:
			next.pasted = r.pasting
		}
		keys = append(keys, next)
		rest = rest[length:]
	}
	r.unfinished = rest
	return keys
}

// forgetPaste is for a program that has not seen the start of a paste. The guard judges the rest as unmarked text.
func (r *reader) forgetPaste() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pasting = false
}

// untilNextEscape limits what one key can take, so that a broken sequence cannot swallow a paste's marker.
func untilNextEscape(input []byte) []byte {
	if i := bytes.IndexByte(input[1:], ansi.ESC); i >= 0 {
		return input[:1+i]
	}
	return input
}

// isUnfinished reports whether the rest of a read is only the start of a key. The length and the event are what the
// decoder has made of it.
func (r *reader) isUnfinished(rest []byte, length int, event uv.Event) bool {
	switch string(rest) {
	case "\x1b", "\x1b[", "\x1bO":
		// These are keys in their own right too, so only time can tell.
		return r.pasting || r.moreComes(escapeWait)
	}
	_, unknown := event.(uv.UnknownEvent)
	lacksFinalByte := unknown && length == len(rest) && bytes.HasPrefix(rest, []byte("\x1b["))
	return lacksFinalByte || !utf8.FullRune(rest)
}

// keyboard is the terminal as one program reads it. Bubble Tea takes bytes, so the program gets the bytes of
// those keys that the guard lets through. The file is embedded because cancelling a read needs its descriptor.
type keyboard struct {
	*os.File
	reader *reader
	guard  *Guard
}

// Read reads the terminal once, and so may return nothing.
func (k keyboard) Read(buffer []byte) (int, error) {
	// The other half of the buffer is room for the markers that the guard puts around text.
	n, err := k.File.Read(buffer[:(len(buffer)+1)/2])
	kept := k.filter(buffer[:n], time.Now())
	if len(kept) > len(buffer) {
		// Only hundreds of pieces of text between escape sequences grow that much, and nobody types those.
		return 0, err
	}
	return copy(buffer, kept), err
}

// filter returns what the program is to receive of one read.
func (k keyboard) filter(read []byte, arrived time.Time) []byte {
	keys := k.reader.decode(read)
	if k.guard.isHeldEnter(keys, arrived, k.reader.moreComes) {
		keys = slices.DeleteFunc(keys, key.isEnter)
	}
	return k.guard.filter(keys, arrived)
}

// hasInput waits for the terminal to have input, and reads none. It uses select because macOS cannot poll /dev/tty.
func hasInput(terminal *os.File, within time.Duration) bool {
	fd := int(terminal.Fd())
	deadline := time.Now().Add(within)
	for {
		var readable unix.FdSet
		readable.Set(fd)
		timeout := unix.NsecToTimeval(max(time.Until(deadline), 0).Nanoseconds())
		ready, err := unix.Select(fd+1, &readable, nil, nil, &timeout)
		if !errors.Is(err, unix.EINTR) {
			return ready > 0
		}
	}
}
