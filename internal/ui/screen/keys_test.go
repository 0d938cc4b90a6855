package screen

import (
	"strings"
	"testing"
)

func TestTextIsMarkedAsAPaste(t *testing.T) {
	marks := strings.NewReplacer("<", string(pasteStart), ">", string(pasteEnd))
	for reads, want := range map[string]string{ // "|" parts the reads
		"u|\r|jj|\x1b[B\r": "u\rjj\x1b[B\r",
		"kkkk|jjjl/":       "kkkkjjjl/",
		"kill":             "<kill>",
		"ll\r":             "<ll\r>",
		"ls\n":             "<ls\n>",
		"pu":               "<pu>",
		"prove":            "<prove>",
		"uname\r\x1b[A":    "<uname\r>\x1b[A",
		"<one|two\r|u>|ux": "<onetwo\ru><ux>",
	} {
		var k keys
		var got []byte
		for read := range strings.SplitSeq(marks.Replace(reads), "|") {
			got = append(got, k.mark([]byte(read))...)
		}
		if string(got) != marks.Replace(want) {
			t.Errorf("%q: got %q", reads, got)
		}
	}
}
