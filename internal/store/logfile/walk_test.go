package logfile

import (
	"path/filepath"
	"testing"

	"pgregory.net/rapid"

	"ompkit/internal/testkit/seeded"
)

func TestMatchStarsAgreesWithTheStandardLibrary(t *testing.T) {
	answers := map[bool]int{}
	seeded.Check(t, func(t *rapid.T) {
		for range 20 {
			glob := rapid.StringOfN(rapid.RuneFrom([]rune("ab*")), 0, 5, -1).Draw(t, "glob")
			name := rapid.StringOfN(rapid.RuneFrom([]rune("ab")), 0, 5, -1).Draw(t, "name")
			want, _ := filepath.Match(glob, name)
			answers[want]++
			if got := matchStars(glob, name); got != want {
				t.Fatalf("%q on %q is %t", glob, name, got)
			}
		}
	})
	if answers[true] == 0 || answers[false] == 0 {
		t.Errorf("the answers were all alike: %v", answers)
	}
}
