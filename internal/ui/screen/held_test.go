package screen

import (
	"testing"
	"time"
)

type keystroke struct {
	at    time.Duration
	burst string
}

// entersThrough returns the times of the bursts with an Enter that the filter lets through.
func entersThrough(keys []keystroke) (through []time.Duration) {
	var held heldEnter
	start := time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)
	for i, key := range keys {
		moreComes := func(within time.Duration) bool { return i+1 < len(keys) && keys[i+1].at-key.at < within }
		if kept := held.filter([]byte(key.burst), start.Add(key.at), moreComes); len(kept) > 0 && kept[len(kept)-1] == '\r' {
			through = append(through, key.at)
		}
	}
	return through
}

func TestAHeldEnterCountsOnce(t *testing.T) {
	const ms = time.Millisecond
	for _, delay := range []time.Duration{250 * ms, 500 * ms, 660 * ms, 2000 * ms} {
		for _, gap := range []time.Duration{15 * ms, 33 * ms, 90 * ms} {
			keys := []keystroke{{0, "j"}, {300 * ms, "\r"}, {320 * ms, "\x1b[?2027;0$y"}}
			for repeat := range time.Duration(20) {
				keys = append(keys, keystroke{300*ms + delay + repeat*gap, "\r"})
			}
			keys = append(keys, keystroke{10 * time.Second, "\r"})
			if got := entersThrough(keys); len(got) != 2 || got[0] != 300*ms || got[1] != 10*time.Second {
				t.Errorf("repeating after %v and every %v, the Enters at %v got through", delay, gap, got)
			}
		}
	}
}

func TestRepeatsThatArriveTogetherAreDropped(t *testing.T) {
	if got := entersThrough([]keystroke{{time.Second, "\r\r\r"}, {2 * time.Second, "\r\r"}}); got != nil {
		t.Errorf("the Enters at %v got through", got)
	}
}
