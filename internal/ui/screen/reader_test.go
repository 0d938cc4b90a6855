package screen

import (
	"bytes"
	"slices"
	"testing"
	"time"
)

func TestAnEscWaitsForTheRestOfItsKey(t *testing.T) {
	r := reader{moreComes: func(time.Duration) bool { return true }}
	keys := slices.Concat(r.decode([]byte("\x1b")), r.decode([]byte("[")), r.decode([]byte("B")))
	if len(keys) != 1 || !keys[0].is("down") {
		t.Errorf("got %v", keys)
	}
}

func FuzzDecodingLosesNoByte(f *testing.F) {
	f.Add([]byte("a\x1b[2"), []byte("00~\r\x1b[201~"))
	f.Add([]byte("\x1b[?1$"), []byte("\x1b[2$\x1bP\x1b]\x1bO\x9b\xe9"))
	f.Add([]byte("000\x9bM\xb3\x14\xa2"), []byte(""))
	f.Fuzz(func(t *testing.T, first, second []byte) {
		r := newKeyboard(viewer).reader
		keys := slices.Concat(r.decode(first), r.decode(second))
		if got := slices.Concat(keys.bytes(), r.unfinished); !bytes.Equal(got, slices.Concat(first, second)) {
			t.Errorf("got %q", got)
		}
		if slices.ContainsFunc(keys, func(k key) bool { return len(k.bytes) == 0 }) {
			t.Errorf("one of these keys is empty: %v", keys)
		}
	})
}
