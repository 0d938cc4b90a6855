package rows

import (
	"strings"
	"testing"

	"ompkit/internal/store/database"
)

// FuzzCursor checks that a cursor comes back from its text, and that no other text passes for that cursor.
func FuzzCursor(f *testing.F) {
	f.Add(uint64(0xabc), int64(7), 1, 2, "0", uint8(4))
	f.Add(uint64(0), int64(database.First), 0, 0, " \n", uint8(0))
	f.Add(uint64(1<<63), int64(-1), 3, 2, "+", uint8(30))
	_, refusal := ParseCursor("")
	f.Fuzz(func(t *testing.T, key uint64, position int64, delivered, total int, inserted string, at uint8) {
		cursor := Cursor{session: key >> 1, root: ^key, key: key, position: position}
		cursor.delivered = delivered
		cursor.total = total
		text := cursor.String()
		got, err := ParseCursor(text)
		isPossible := 0 <= delivered && delivered <= total
		if (err == nil) != isPossible || err == nil && *got != cursor {
			t.Fatalf("%s gives %v, %v", text, got, err)
		}

		cut := min(int(at), len(text))
		for _, changed := range []string{text[:cut] + inserted + text[cut:], text[:cut] + inserted} {
			got, err := ParseCursor(changed)
			if err == nil && got.String() != strings.TrimSpace(changed) {
				t.Errorf("%q passes for %s", changed, got)
			}
			if err != nil && err.Error() != refusal.Error() {
				t.Errorf("the error depends on the text: %v", err)
			}
		}
	})
}
