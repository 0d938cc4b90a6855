package needle

import (
	"bytes"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ompkit/internal/testkit/seeded"
)

func TestANeedleIsFoundWhereBytesIndexFindsIt(t *testing.T) {
	run := rapid.Custom(func(t *rapid.T) string {
		piece := rapid.SampledFrom([]string{"a", "z", "q", "zq", "zaq", "é", "\xff"}).Draw(t, "piece")
		return strings.Repeat(piece, rapid.IntRange(1, 300).Draw(t, "times"))
	})
	seeded.Check(t, func(t *rapid.T) {
		text := []byte(strings.Join(rapid.SliceOfN(run, 0, 20).Draw(t, "runs"), ""))
		sought := []byte(rapid.StringOfN(rapid.RuneFrom([]rune("azqé")), 0, 5, -1).Draw(t, "sought"))
		got := New(sought).Index(text)
		if got != bytes.Index(text, sought) {
			t.Fatalf("it is found at %d", got)
		}
	})
}

func TestANeedleIsFoundAtEachPlaceAndNotPastTheEnd(t *testing.T) {
	const sought = "quartz"
	for length := range 4 * 64 {
		for place := range length + 1 {
			// The needle may reach past the length, into bytes that the slice does not have.
			text := []byte(strings.Repeat("z", place) + sought + strings.Repeat("q", length))[:length]
			got := New([]byte(sought)).Index(text)
			if got != bytes.Index(text, []byte(sought)) {
				t.Fatalf("at %d of %d, it is found at %d", place, length, got)
			}
		}
	}
}
