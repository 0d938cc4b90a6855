package jsonl

import (
	"bytes"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"ompkit/internal/testkit/seeded"
)

// What a program finds among the earlier records must not depend on where the reading began, or on how it was cut.
func TestRecentFindsExactlyTheRecordsInReach(t *testing.T) {
	padding := bytes.Repeat([]byte("x"), Reach)
	foundAny := false
	seeded.Check(t, func(t *rapid.T) {
		var file []byte
		var starts, marked []int64
		for range rapid.IntRange(1, 12).Draw(t, "lines") {
			starts = append(starts, int64(len(file)))
			if rapid.Bool().Draw(t, "marked") {
				marked = append(marked, int64(len(file)))
				file = append(file, "mark"...)
			}
			size := rapid.SampledFrom([]int{1, 1, Reach/2 - 5, Reach / 4, Reach - 5}).Draw(t, "size")
			file = append(file, padding[:size]...)
			file = append(file, '\n')
		}
		starts = append(starts, int64(len(file)))

		line := rapid.IntRange(0, len(starts)-2).Draw(t, "first")
		older := Record{Bytes: file[:starts[line]]}
		recent := RecentFrom(func() Record { return older })
		for line < len(starts)-1 {
			end := rapid.IntRange(line+1, len(starts)-1).Draw(t, "end")
			recent = recent.With(Record{Offset: starts[line], Bytes: file[starts[line]:starts[end]]})
			for _, before := range starts[line:end] {
				var got []int64
				for record := range recent.Containing([]byte("mark"), before) {
					got = slices.Insert(got, 0, record.Offset)
				}
				outOfReach := func(offset int64) bool { return offset >= before || offset < before-Reach }
				want := slices.DeleteFunc(slices.Clone(marked), outOfReach)
				if !slices.Equal(got, want) {
					t.Fatalf("before %d: found %v, want %v", before, got, want)
				}
				foundAny = foundAny || len(got) > 0
			}
			line = end
		}
	})
	if !foundAny {
		t.Error("no record was ever in reach")
	}
}
