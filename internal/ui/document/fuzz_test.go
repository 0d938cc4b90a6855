package document

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"ompkit/internal/session/event"
)

// FuzzTextStaysText checks that no text gives a document HTML, an image, a heading of its own or something left open.
func FuzzTextStaysText(f *testing.F) {
	for run := range slices.Chunk(pieces, 12) {
		f.Add(strings.Join(run, ""))
	}
	f.Fuzz(func(t *testing.T, said string) {
		if strings.Contains(said, "footnote") { // That word is how read knows of one.
			return
		}
		events := []event.Event{
			{Kind: event.User, Type: event.Message, Text: "a\n\n" + said},
			{Agent: "omp", Kind: event.Assistant, Type: event.Message, Text: said},
			{Agent: "omp", Kind: event.Tool, Type: event.Call, Tool: "a " + said, Text: said},
			{Agent: "omp", Kind: event.Tool, Type: event.Result, Text: said},
			{Agent: "omp", Kind: event.Error, Type: event.Message, Text: said},
			{Agent: "last", Kind: event.Assistant, Type: event.Message, Text: "end"},
		}
		// A link may have either scheme, and read allows only the one.
		markdown := bytes.ReplaceAll(write(Document{}, nil, events...), []byte("http://"), []byte("https://"))
		rendered, headings := read(t, markdown)
		isClosed := strings.HasSuffix(rendered, "<h2>last</h2>\n<p>end</p>\n")
		if !isClosed || !slices.Equal(headings, []string{"User", "omp", "last"}) {
			t.Errorf("the headings are %q, in:\n%s", headings, markdown)
		}
	})
}
