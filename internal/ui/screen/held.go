package screen

import (
	"bytes"
	"errors"
	"regexp"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// RepeatGap is longer than the time between two repeats of a key that is held down.
const RepeatGap = 120 * time.Millisecond

// Replies matches the terminal's answers to what a screen has asked it, which come late over a slow link.
var Replies = regexp.MustCompile(`\x1b\[\?[0-9;]*(\$y|c|u)`)

// heldEnter drops the repeats of an Enter that is held down, on whichever screen they arrive.
//
// The first repeat comes half a second or more after the press, and looks like a press of its own.
// Only the next one gives it away. So an Enter that may be a repeat waits a moment for what follows it.
// It cannot be one if another key has come since the last Enter, as that stops the repeating.
type heldEnter struct {
	mu           sync.Mutex
	lastAt       time.Time
	otherKeyCame bool // It is false at first, since the Enter that started the program may be held.
}

// filter returns the bytes of one read, or nil if they are such a repeat. moreComes waits for further input.
func (h *heldEnter) filter(burst []byte, now time.Time, moreComes func(within time.Duration) bool) []byte {
	h.mu.Lock()
	defer h.mu.Unlock()
	typed := Replies.ReplaceAll(burst, nil)
	if len(typed) == 0 {
		return burst
	}
	before := bytes.TrimRight(typed, "\r\n")
	enters := len(typed) - len(before)
	mayBeHeld := len(before) == 0 && !h.otherKeyCame
	followsClosely := now.Sub(h.lastAt) < RepeatGap

	h.otherKeyCame = enters == 0
	if enters > 0 {
		h.lastAt = now
	}
	if mayBeHeld && (enters > 1 || followsClosely || moreComes(RepeatGap)) {
		return nil
	}
	return burst
}

// WithoutHeldEnter returns the bytes of one read from the terminal, unless they are the repeat of a held Enter.
func (s *Screen) WithoutHeldEnter(burst []byte) []byte {
	return s.held.filter(burst, time.Now(), s.inputComes)
}

// inputComes waits for the terminal to have input, and reads none. It uses select because macOS cannot poll /dev/tty.
func (s *Screen) inputComes(within time.Duration) bool {
	fd := int(s.File.Fd())
	for deadline := time.Now().Add(within); ; {
		var readable unix.FdSet
		readable.Set(fd)
		timeout := unix.NsecToTimeval(max(time.Until(deadline), 0).Nanoseconds())
		ready, err := unix.Select(fd+1, &readable, nil, nil, &timeout)
		if !errors.Is(err, unix.EINTR) {
			return ready > 0
		}
	}
}
