package printable

import (
	"slices"
	"testing"
)

func TestWrapKeepsFlagsWholeAndBreaksLongPathsAtSlashes(t *testing.T) {
	got := Wrap("launched with --add-dir /home/user/source/shop", 16)
	want := []string{"launched with", "--add-dir", "/home/user/", "source/shop"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
