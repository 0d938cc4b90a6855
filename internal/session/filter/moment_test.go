package filter

import (
	"testing"
	"time"
	_ "time/tzdata"
)

func TestAMomentSpansWhatItNames(t *testing.T) {
	zone, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	now := time.Date(2026, time.May, 1, 22, 0, 0, 0, zone) // In UTC it is the next day already.
	for text, want := range map[string]string{
		"90m":                       "05-01 20:30:00 0s",
		"1h30m":                     "05-01 20:30:00 0s",
		"1.5H":                      "05-01 20:30:00 0s",
		" 3d ":                      "04-28 22:00:00 0s",
		"1w":                        "04-24 22:00:00 0s",
		"2 weeks ago":               "04-17 22:00:00 0s",
		"1mo":                       "04-01 22:00:00 0s",
		"today":                     "05-01 00:00:00 24h0m0s",
		"Yesterday":                 "04-30 00:00:00 24h0m0s",
		"2026-5-1":                  "05-01 00:00:00 24h0m0s",
		"2026-03-08":                "03-08 00:00:00 23h0m0s",
		"2026-05-01 14:30":          "05-01 14:30:00 1m0s",
		"2026-05-01t14:30:05":       "05-01 14:30:05 1s",
		"2026-05-01T14:30:05.250Z":  "05-01 10:30:05.25 1ms",
		"2026-05-01T14:30+02:00":    "05-01 08:30:00 1m0s",
		"2026-05-01 14:30:05 +0200": "05-01 08:30:05 1s",
	} {
		moment, err := ParseMoment(text, now)
		start, end := moment.span(now)
		got := start.In(zone).Format("01-02 15:04:05.999 ") + end.Sub(start).String()
		if err != nil || got != want {
			t.Errorf("%q gives %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestWhatCouldMeanSeveralTimesOrNoneIsRefused(t *testing.T) {
	for _, text := range []string{
		"", "3", "d", "ago", "-3d", "1M", "5ms", "3d x",
		"01/05/2026", "26-05-01", "2026-02-30", "2026-05-01 25:00", "14:30",
	} {
		if _, err := ParseMoment(text, time.Now()); err == nil {
			t.Errorf("%q is taken", text)
		}
	}
}

func TestAHugeAgeDoesNotWrapAround(t *testing.T) {
	now := time.Now()
	moment, err := ParseMoment("99999999999999y", now)
	if start, _ := moment.span(now); err != nil || start.Year() > 1970 {
		t.Errorf("it begins at %v, %v", start, err)
	}
}
