package filter

import (
	"errors"
	"testing"
	"time"
)

// FuzzMoment checks that a moment runs forwards, and selects the same sessions on another machine.
func FuzzMoment(f *testing.F) {
	for _, text := range []string{
		"1h30m", "2.5 weeks ago", "Yesterday", "2026-5-1", "2026-05-01 14:30:05.25 +0200", "2026-05-01T14:30Z",
		"9999-12-31", "0000-01-01",
	} {
		f.Add(text)
	}
	now := time.Date(2026, time.May, 1, 22, 0, 0, 0, time.FixedZone("", 2*60*60))
	// No session has a time outside of these.
	first := time.Unix(0, 0)
	last := time.Date(9999, time.January, 1, 0, 0, 0, 0, time.UTC)
	isAlike := func(a, b time.Time) bool {
		return a.Equal(b) || a.Before(first) && b.Before(first) || a.After(last) && b.After(last)
	}
	f.Fuzz(func(t *testing.T, text string) {
		moment, err := ParseMoment(text, now)
		if errors.Is(err, errForm) {
			return
		}
		start, end := moment.span(now)
		if err != nil || !moment.isSet() || end.Before(start) || moment.isAge && start.After(now) {
			t.Fatalf("it spans %v to %v: %v", start, end, err)
		}
		sent, err := moment.MarshalJSON()
		if err != nil {
			t.Fatal(err)
		}
		var received Moment
		err = received.UnmarshalJSON(sent)
		farStart, farEnd := received.span(now)
		if err != nil || !isAlike(start, farStart) || !isAlike(end, farEnd) {
			t.Errorf("%v to %v arrives as %s: %v", start, end, sent, err)
		}
	})
}
