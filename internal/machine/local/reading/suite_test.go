package reading

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"ompkit/internal/conversation"
	"ompkit/internal/session/event"
	"ompkit/internal/sys/exit"
	"ompkit/internal/testkit"
)

// fill gives a session records with from none to three words, some of which repeat. It returns the words that are due.
func fill(h home, id string) (due []string) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 24 {
		var words []string
		for j := range random.IntN(4) {
			words = append(words, fmt.Sprintf("w%d-%d.", i, j))
		}
		h.say(id, random.IntN(2)*random.IntN(200_000), words...)
		h.say("other", 0, "elsewhere")
		if len(words) == 1 {
			h.say(id, 0, words...)
		}
		due = append(due, words...)
	}
	return due
}

func TestEachEventComesOnceFromAnyCursorAndAnyCount(t *testing.T) {
	forEachKind(t, func(t *testing.T, h home) {
		due := fill(h, "chat")
		s, reader := h.open("chat")
		expect := func(what string, options conversation.Options, want []string) []event.Event {
			got, err := read(t.Context(), reader, s, options)
			if err != nil || !slices.Equal(texts(got), want) {
				t.Fatalf("%s: got %v and %v, want %v", what, texts(got), err, want)
			}
			return got
		}
		for i, e := range expect("a replay", conversation.Options{}, due) {
			expect("after "+e.Text, h.after(e), due[i+1:])
			expect(fmt.Sprint("the last ", i), conversation.Options{Last: &i}, due[len(due)-i:])
		}
		expect("more than there are", conversation.Options{Last: new(len(due) + 1)}, due)
	})
}

func TestTheEndsAreReadAlone(t *testing.T) {
	forEachKind(t, func(t *testing.T, h home) {
		for _, word := range []string{"first", "", "middle", "", "last"} {
			h.say("chat", 0, strings.Fields(word)...)
			h.say("chat", 10_000)
		}
		start, startErr := h.read("chat", conversation.Options{FirstBytes: 15_000})
		end, endErr := h.read("chat", conversation.Options{LastBytes: 15_000})
		h.must(errors.Join(startErr, endErr))
		if got := texts(slices.Concat(start, end)); !slices.Equal(got, []string{"first", "last"}) {
			t.Errorf("got %v", got)
		}
	})
}

func TestACursorFitsOnlyItsOwnSessionAndWhatWasRead(t *testing.T) {
	forEachKind(t, func(t *testing.T, h home) {
		h.say("other", 0, "one")
		h.say("chat", 0, "one")
		got, err := h.read("chat", conversation.Options{})
		h.must(err)
		expectStop := func(what string, in home, id string) {
			events, err := in.read(id, h.after(got[0]))
			if events != nil || err == nil || exit.From(err).Status != exit.Changed {
				t.Errorf("in %s: got %v and %v", what, texts(events), err)
			}
		}
		expectStop("another session", h, "other")
		for _, k := range kinds {
			elsewhere := newHome(t, k)
			elsewhere.say("other", 0, "one")
			elsewhere.say("chat", 0, "one")
			expectStop("a copy as "+k.name, elsewhere, "chat")
		}
		h.must(h.remove(h.dir, "chat"))
		h.say("chat", 0, "uno")
		h.say("chat", 0, "two")
		expectStop("a session that was written anew", h, "chat")
	})
}

func TestDamageStopsAReadingOrIsMarkedOnce(t *testing.T) {
	forEachKind(t, func(t *testing.T, h home) {
		h.say("chat", 0, "one")
		h.must(h.add(h.dir, "chat", `{"words":["`+testkit.Canary))
		h.say("chat", 0, "two")
		got, err := h.read("chat", conversation.Options{})
		hasStopped := err != nil && exit.From(err).Status == exit.Changed
		if len(got) != 1 || !hasStopped || strings.Contains(err.Error(), testkit.Canary) {
			t.Fatalf("got %v and %v", texts(got), err)
		}
		got, err = h.read("chat", conversation.Options{SkipDamaged: true})
		if err != nil || len(got) != 3 || got[1].Type != event.Damaged {
			t.Fatalf("got %v and %v", texts(got), err)
		}
		if got, err = h.read("chat", h.after(got[1])); err != nil || !slices.Equal(texts(got), []string{"two"}) {
			t.Errorf("behind the damage, got %v and %v", texts(got), err)
		}
	})
}

func TestAFollowerGetsEachEventOnceAndStopsAtADeletion(t *testing.T) {
	forEachKind(t, func(t *testing.T, h home) {
		h.say("chat", 0, "w0.")
		s, reader := h.open("chat")
		var got []string
		var end error
		for batch, err := range conversation.Events(t.Context(), reader, s, conversation.Options{Follow: true}) {
			got = append(got, texts(batch.Events)...)
			end = err
			switch {
			case batch.Events != nil && len(got) < 4:
				h.say("chat", 0, got[0])
				h.say("chat", 0, fmt.Sprintf("w%d.", len(got)))
			case batch.Events != nil:
				h.must(h.remove(h.dir, "chat"))
			}
		}
		if !slices.Equal(got, []string{"w0.", "w1.", "w2.", "w3."}) || !strings.Contains(fmt.Sprint(end), "deleted") {
			t.Errorf("got %v and %v", got, end)
		}
	})
}

func TestAReadingThatIsCancelledOrLeftLeavesNothingRunning(t *testing.T) {
	forEachKind(t, func(t *testing.T, h home) {
		fill(h, "chat")
		s, reader := h.open("chat")
		defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
		for _, err := range conversation.Events(t.Context(), reader, s, conversation.Options{Follow: true}) {
			if err != nil {
				t.Fatal(err)
			}
			break
		}
		for _, isWaiting := range []bool{false, true} {
			ctx, cancel := context.WithCancel(t.Context())
			var end error
			for batch, err := range conversation.Events(ctx, reader, s, conversation.Options{Follow: true}) {
				end = err
				if batch.CaughtUp == isWaiting {
					cancel()
				}
			}
			cancel()
			if !errors.Is(end, context.Canceled) {
				t.Errorf("it ended with %v", end)
			}
		}
	})
}

func TestListingAndReadingChangeNoFile(t *testing.T) {
	forEachKind(t, func(t *testing.T, h home) {
		h.say("chat", 0, "one")
		before, err := testkit.Fingerprints(h.dir)
		h.must(err)
		s, reader := h.open("chat")
		for batch, err := range conversation.Events(t.Context(), reader, s, conversation.Options{Follow: true}) {
			h.must(err)
			if batch.CaughtUp {
				break
			}
		}
		after, err := testkit.Fingerprints(h.dir)
		h.must(err)
		if !maps.Equal(before, after) {
			t.Errorf("before: %v\nafter: %v", before, after)
		}
	})
}
