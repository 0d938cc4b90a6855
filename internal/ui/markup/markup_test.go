package markup_test

import (
	"io"
	"strings"
	"testing"
	"time"

	"ompkit/internal/session/event"
	"ompkit/internal/ui/document"
	"ompkit/internal/ui/transcript"
)

// Each text is laid out by both users of the parser. It takes them well under
// a second, and would take minutes if their time grew with the square of its length.
func TestNoTextTakesLong(t *testing.T) {
	const (
		size     = 250 << 10
		deadline = 20 * time.Second
	)
	fill := func(piece string) string { return strings.Repeat(piece, size/len(piece)) }
	half := func(piece string) string { return fill(piece)[:size/2] }
	texts := map[string]string{
		"asterisks":           fill("*"),
		"unmatched emphasis":  fill("*a_ "),
		"nested emphasis":     half("*a **b ") + half(" b** a*"),
		"brackets":            half("[") + half("]"),
		"open links":          fill("[a](b"),
		"open titles":         fill("[a](b (\n"),
		"open addresses":      fill("<a"),
		"tildes":              "a" + fill("~"),
		"code":                fill("`a` "),
		"nested lists":        fill("- ") + "a",
		"nested quotations":   fill(">"),
		"blank lines in list": half("1. ") + "a" + half("\n") + "a",
		"wide table":          fill("|a")[:size/4] + "\n" + fill("|-")[:size/4] + half("\na"),
		"long table":          half("a") + "|b\n-|-" + half("\na"),
		"table's dashes":      fill("a\n-|-|-\n-|-\n"),
		"full paragraphs":     fill(strings.Repeat("*a_ ", 250) + "\n\n"),
		"one line of 20 MiB":  strings.Repeat("*a [b ", 20<<20/6),
	}
	for name, text := range texts {
		t.Run(name, func(t *testing.T) {
			e := event.Event{Agent: "omp", Kind: event.Assistant, Type: event.Message, Text: text}
			written := 0
			start := time.Now()
			screen := transcript.Transcript{Layout: transcript.Layout{Width: 80, Colour: true, BreakCode: true}}
			screen.Render(e, func(line string) { written += len(line) })
			(&document.Document{}).Render(e, io.Discard)
			if took := time.Since(start); took > deadline || written == 0 || written > 100*len(text) {
				t.Errorf("%d bytes became %d, in %v", len(text), written, took)
			}
		})
	}
}
