package search

import (
	"bytes"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ompkit/internal/testkit/seeded"
)

func TestTheFastFoldAgreesWithThePlainOne(t *testing.T) {
	run := rapid.Custom(func(t *rapid.T) string {
		piece := rapid.SampledFrom([]string{"a", "z", "Z", "q", "zq", "é", "\u212a", "\xff"}).Draw(t, "piece")
		return strings.Repeat(piece, rapid.IntRange(1, 300).Draw(t, "times"))
	})
	seeded.Check(t, func(t *rapid.T) {
		text := []byte(strings.Join(rapid.SliceOfN(run, 0, 20).Draw(t, "runs"), ""))
		folded := fold([]byte("x"), text)
		asRunes := []byte(string([]rune(string(folded))))
		if len(folded) > 1+len(text) || !bytes.Equal(asRunes, append([]byte("x"), bytes.Map(foldRune, text)...)) {
			t.Fatal("it is folded otherwise")
		}
	})
}
