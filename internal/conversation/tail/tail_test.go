package tail_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"go.uber.org/goleak"

	"ompkit/internal/conversation"
	"ompkit/internal/conversation/tail"
	"ompkit/internal/roots"
	"ompkit/internal/session/event"
	"ompkit/internal/testkit"
)

func TestCodexSamplesGiveEachMessageOnce(t *testing.T) {
	h := newHome(t)
	for ending, want := range map[string]string{
		"660c7f": "1/2", "f9ed79": "4/4", "39c5fa": "5/5", "b8d0ff": "9/7", "f4e4f4": "2/2", "b3a769": "2/2",
		"6fb54a": "3/3", "a2b86a": "2/3", "89fc01": "1/1", "55ae8b": "1/2", "a36d21": "1/1",
	} {
		messages := map[event.Kind]int{}
		for _, e := range h.read(t, h.file(t, "codex", ending), conversation.Options{}) {
			if e.Type == event.Message {
				messages[e.Kind]++
			}
		}
		if got := fmt.Sprint(messages[event.User], "/", messages[event.Assistant]); got != want {
			t.Errorf("%s has %s user/assistant messages, want %s", ending, got, want)
		}
	}
}

// Chunks are classified side by side, and a compressed file is read through other means.
func TestALongFileKeepsItsOrder(t *testing.T) {
	const count = 8000
	h := newHome(t)
	s := h.file(t, "codex", "a36d21")
	data, err := os.ReadFile(s.Path)
	check(t, err)
	for i := range count {
		prompt := fmt.Sprint(i)
		if i%997 == 996 { // Now and then, a record is longer than a chunk.
			prompt += strings.Repeat(" ", 200_000)
		}
		data = append(data, testkit.Session{Agent: "codex"}.Prompt(prompt)...)
	}
	compressed := *s
	compressed.Entry += ".zst"
	check(t, os.WriteFile(s.Entry, data, 0o666))
	check(t, os.WriteFile(compressed.Entry, zstd.EncodeTo(nil, data), 0o666))

	plain := h.read(t, s, conversation.Options{})
	for i, e := range plain[len(plain)-count:] {
		var got int
		if _, err := fmt.Sscan(e.Text, &got); err != nil {
			t.Fatalf("prompt %d has no number: %v", i, err)
		}
		if got != i {
			t.Fatalf("prompt %d came in place of %d", got, i)
		}
	}
	halfway := after(t, plain[len(plain)-count/2-1])
	for _, options := range []conversation.Options{{}, {Last: new(count / 2)}, {After: halfway}} {
		want := plain
		if options.Last != nil || options.After != nil {
			want = plain[len(plain)-count/2:]
		}
		if got := h.read(t, &compressed, options); describe(got) != describe(want) {
			t.Errorf("with %+v, the compressed file gives %d events that are not the plain one's %d",
				options, len(got), len(want))
		}
	}
}

func TestCancellingLeavesNothingBehind(t *testing.T) {
	// The collector is turned off, since a finalizer could close what was leaked.
	gcPercent := debug.SetGCPercent(-1)
	defer debug.SetGCPercent(gcPercent)
	h := newHome(t)
	s := h.file(t, "codex", "6fb54a") // This session has three files, and directories to watch.
	check(t, testkit.Append(s.Path, bytes.Repeat(testkit.Session{Agent: "codex"}.Prompt("again"), 10_000)))
	before, err := os.ReadFile(s.Path)
	check(t, err)
	descriptors := func() int {
		entries, err := os.ReadDir("/dev/fd")
		check(t, err)
		return len(entries)
	}

	for name, when := range map[string]func(conversation.Batch) bool{
		"in the history": func(b conversation.Batch) bool { return len(b.Events) > 100 },
		"while waiting":  func(b conversation.Batch) bool { return b.CaughtUp },
	} {
		for _, options := range []conversation.Options{{Follow: true}, {Follow: true, NoNotify: true}} {
			open := descriptors()
			running := goleak.IgnoreCurrent()
			ctx, cancel := context.WithCancel(context.Background())
			var last error
			for batch, err := range conversation.Events(ctx, h, s, options) {
				last = err
				if when(batch) {
					if descriptors() <= open {
						t.Errorf("%s: no descriptor is counted", name)
					}
					cancel()
				}
			}
			cancel()
			if !errors.Is(last, context.Canceled) || descriptors() != open {
				t.Errorf("%s: it ended with %v and left %d descriptors", name, last, descriptors()-open)
			}
			goleak.VerifyNone(t, running)
		}
	}
	if now, _ := os.ReadFile(s.Path); !bytes.Equal(now, before) {
		t.Error("the file has changed")
	}
}

func TestATailCanOnlyBeReadAndClosed(t *testing.T) {
	for method := range reflect.TypeFor[*tail.Tail]().Methods() {
		if method.Name != "Events" && method.Name != "Close" {
			t.Errorf("a tail has the method %s", method.Name)
		}
	}
}

// Users have cursors like these in their files, so they must keep working. The inodes
// in them are long gone, which makes the tail use every hash that a cursor has.
func TestStoredCursorsStillFit(t *testing.T) {
	h := newHome(t)
	for _, stored := range []struct{ agent, ending, cursor, next string }{
		{
			"omp", "015b",
			"1.1tXlipSXMeGZndMFmZ_m0rzkGofBMvYI_d-Zk9L27bEZAQLyo8uR3PDTsfgBk8yV5dfrlK1t0l604A",
			"Reply from alpha.",
		},
		{
			"codex", "6fb54a",
			"1.94Di3uWkJOGZndMFoduV2LemCcPBMv7ZAcf14ZfU9cHxRQEBxbW0zY3V24TLAafJoIjyhb-kqAHE5YH6",
			"Reply 17.",
		},
	} {
		s := h.file(t, stored.agent, stored.ending)
		s.Roots = []*roots.Root{{Dir: "/stored", Home: s.Root().Home}}
		events := h.read(t, s, conversation.Options{After: after(t, event.Event{Cursor: stored.cursor})})
		if events[0].Text != stored.next {
			t.Errorf("%s goes on with %q, want %q", stored.agent, events[0].Text, stored.next)
		}
	}
}
