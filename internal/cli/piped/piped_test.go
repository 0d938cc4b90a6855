package piped

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

// summary returns "LINE:ID" for each reference, "LINE!" for each fault, and "stop" if some input was left unread.
func summary(in io.Reader) string {
	var words []string
	reader := NewReader(in)
	for entry := range reader.Entries() {
		if entry.Err != nil {
			words = append(words, fmt.Sprintf("%d!", entry.Line))
		} else {
			words = append(words, fmt.Sprintf("%d:%s", entry.Line, entry.Ref))
		}
	}
	if reader.Err() != nil {
		words = append(words, "stop")
	}
	return strings.Join(words, " ")
}

// layouts has inputs with their summaries. An apostrophe stands for a quotation mark.
var layouts = map[string]string{
	"{'id':'a'}\n\n b \r\n'c'":                           "1:a 3:b 4:c",
	"{\r\n\t'id': 'a'\r\n}\r\nb\r\n{\n  'id': 'c'\n}":    "1:a 4:b 5:c",
	"[\n  {\n    'id': 'a'\n  },\n  'b'\n]\n[]\n[['c']]": "2:a 5:b 8:c",
	"{'id':'a'}{'id':'b'} ['c']\n":                       "1:a 1:b 1:c",

	// A fault in what is still JSON costs one element.
	"['a', null, 12345678, {}, '', {'id':'\xff'}, 'b']": "1:a 1! 1! 1! 1! 1! 1:b",
	"{'id':'a'} word\nb\n":                              "1:a 1! 2:b",

	// A row that is cut short does not take the next ones with it.
	"{'id':'a\n  b\n":                          "1! 2:b",
	"{'id':\n{'id':'b'}\n{'id':'c'}\n":         "1! 2:b 3:c",
	"{\n  'id': 'a',\n{\n  'id': 'b'\n}\n":     "1! 3:b",
	"{\n  'id' 'a',\n  'x': 1\n}\nb\n":         "1! 5:b",
	"[\n  'a',\n  oops,\n  'b'\n]\nc\n":        "2:a 1! 6:c",
	"[\n  'a',\n  {\n    'id': 'b'":            "2:a 1!",
	"[{'id':'a'},{'id':\n{'id':'b'}\n['c']\nd": "1:a 1! 2:b 3:c 4:d",
	"[INFO] started\nb\n":                      "1! 2:b",
}

func TestEntriesDoNotDependOnHowTheInputArrives(t *testing.T) {
	for input, want := range layouts {
		input = strings.ReplaceAll(input, "'", `"`)
		for _, in := range []io.Reader{
			strings.NewReader(input),
			iotest.OneByteReader(strings.NewReader(input)),
			iotest.DataErrReader(strings.NewReader(input)),
		} {
			if got := summary(in); got != want {
				t.Errorf("%q from a %T gives %q, want %q", input, in, got, want)
			}
		}
	}
}

func TestAnEntryComesWithoutWaitingForMore(t *testing.T) {
	for _, input := range []string{"a\n", `{"id":"a"}`, `[{"id":"a"}`, `["a"`} {
		stalled := iotest.ErrReader(errors.New("nothing has come yet"))
		if got := summary(io.MultiReader(strings.NewReader(input), stalled)); got != "1:a stop" {
			t.Errorf("%q gives %q", input, got)
		}
	}
}

func TestTheLimitIsOnARowAndNotOnAnArray(t *testing.T) {
	row := func(size int) string { return `{"id":"a","title":"` + strings.Repeat("x", size) + `"}` }
	half := row(maxHeld / 2)
	if got := summary(strings.NewReader("[" + half + "," + half + "," + half + "]")); got != "1:a 1:a 1:a" {
		t.Errorf("a long array gives %q", got)
	}
	if got := summary(strings.NewReader(`["a",` + row(maxHeld) + "]")); got != "1:a stop" {
		t.Errorf("a long row gives %q", got)
	}
	if got := summary(strings.NewReader(strings.Repeat(" ", 2*maxHeld))); got != "stop" {
		t.Errorf("a long blank line gives %q", got)
	}
}

func FuzzEntries(f *testing.F) {
	for input := range layouts {
		f.Add(strings.ReplaceAll(input, "'", `"`))
	}
	f.Fuzz(func(t *testing.T, input string) {
		whole := summary(strings.NewReader(input))
		if slowly := summary(iotest.OneByteReader(strings.NewReader(input))); slowly != whole {
			t.Errorf("at once it gives %q, and a byte at a time %q", whole, slowly)
		}
	})
}
