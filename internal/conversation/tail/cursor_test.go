package tail

import (
	"strings"
	"testing"
)

// FuzzCursor checks that a cursor survives as text, and that no other text passes for it.
func FuzzCursor(f *testing.F) {
	f.Add(uint64(1), uint64(1<<40), uint8(3), "1.AAAA", uint8(5))
	f.Add(uint64(1<<63), uint64(0), uint8(0), Cursor{offset: 7, total: 1}.String()+"\r\n", uint8(0))
	f.Add(uint64(0), uint64(9), uint8(1), "1."+strings.Repeat("_", 200), uint8(200))
	f.Fuzz(func(t *testing.T, hash, offset uint64, delivered uint8, text string, at uint8) {
		want := Cursor{
			session: hash >> 16, name: hash >> 20, inode: offset, offset: offset >> 2, hash: hash,
			delivered: uint64(delivered), total: uint64(delivered) + 1, first: ^hash, chain: hash * 3,
		}
		if got, err := ParseCursor(want.String()); err != nil || *got != want {
			t.Errorf("%+v came back as %+v, %v", want, got, err)
		}
		altered := []byte(want.String())
		altered[int(at)%len(altered)] ^= 1
		if got, err := ParseCursor(string(altered)); err == nil {
			t.Errorf("with a bit flipped, %+v was read as %+v", want, got)
		}
		if got, err := ParseCursor(text); err == nil && got.String() != strings.TrimSpace(text) {
			t.Errorf("%q was read as %s", text, got)
		}
	})
}
