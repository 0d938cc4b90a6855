package document

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	htmlrenderer "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"pgregory.net/rapid"

	"ompkit/internal/session"
	"ompkit/internal/session/event"
	"ompkit/internal/sys/printable"
	"ompkit/internal/testkit/seeded"
)

// reader is a colleague's renderer at its most trusting.
var reader = goldmark.New(
	goldmark.WithExtensions(extension.GFM, extension.Footnote),
	goldmark.WithRendererOptions(htmlrenderer.WithUnsafe()),
)

// In these pieces each W becomes a word that occurs nowhere else, so that its loss or its move can be seen.
var pieces = []string{
	"W", "W", " W ", " ", "  ", "\t", "\n", "\n", "\n", "\n\n", "\n\n", "\r", "\r\n", "\n    ", "\n  ", "\n\t", "長",
	"`", "`", "``", "```", "\n```", "\n````\n", "\n~~~", "\n```W\n", "\n```mermaid\n", "`<x-evil>`",
	"`W`", "\\", "\\\n",
	"<", ">", "<x-evil W>", "</details>", "</summary>", "</code>", "<!--", "<script>", "<?", "&", "&lt;", "&#27;",
	"*", "**", "_", "__", "~", "~~", "**W**", "~~W~~", "$", "#", "\n# ", "\n## User", "\n===", "\n---", "---",
	"- ", "\n- ", "\n  - ", "\n1. ", "\n999999999) ", "2", ".", "+ ", "\n- [x] ", "> ", "\n> ", ":", "-",
	"!", "[", "]", "(", ")", "](", "![W](https://e.test/W)", "[W](https://e.test/W \"W\")", "[W](javascript:W)",
	"[a]", "\n[a]: https://e.test/W\n", "[^a]", "\n[^a]: ", "<https://e.test/W>", "<javascript:W>", "<a@e.test>",
	"https://e.test/", "ftp://e.test/", "www.e.test/", "a@e.test", "`a@e.test <x-evil>`",
	"|", " | ", "\\|", "\n|-|-|\n", "\nW | W\n:-|-:\n", "\n|W|\n|-|\n|", "\x1b[2J", "\x00", "\u202e", "\u2028", "\xff",
}

var word = regexp.MustCompile(`w\d+w`)

// author draws texts, and numbers their words.
type author struct {
	t     *rapid.T
	words int
}

func (a *author) text(maxPieces int) string {
	drawn := rapid.SliceOfN(rapid.SampledFrom(pieces), maxPieces/4, maxPieces).Draw(a.t, "pieces")
	text := strings.Join(drawn, "") + "W"
	for strings.Contains(text, "W") {
		a.words++
		text = strings.Replace(text, "W", fmt.Sprintf("w%dw", a.words), 1)
	}
	return text
}

func (a *author) event() event.Event {
	e := rapid.SampledFrom([]event.Event{
		{Kind: event.Assistant, Type: event.Message},
		{Kind: event.User, Type: event.Message},
		{Kind: event.Assistant, Type: event.Thinking},
		{Kind: event.Error, Type: event.Message},
		{Kind: event.Status, Type: event.Task},
		{Kind: event.Status, Type: event.Command},
		{Kind: event.Status, Type: "<x-evil>*"},
		{Kind: event.Tool, Type: event.Call},
		{Kind: event.Tool, Type: event.Result},
		{Kind: event.Tool, Type: event.Call, Prose: true},
		{Kind: event.Tool, Type: event.Result, Prose: true, Failed: new(true)},
	}).Draw(a.t, "shape")
	e.Agent = "omp"
	e.Text = a.text(40)
	if rapid.IntRange(0, 4).Draw(a.t, "by") == 4 {
		e.By = a.text(3)
	}
	if e.Kind != event.Tool {
		return e
	}
	e.CallID = rapid.SampledFrom([]string{"a", "b"}).Draw(a.t, "call")
	if e.Type == event.Call {
		e.Tool = a.text(4)
		e.Subagent = a.text(4)
		e.Input, _ = json.Marshal(map[string]any{"text": e.Text, a.text(4): []string{a.text(8)}})
	}
	if rapid.Bool().Draw(a.t, "changes") {
		e.Changes = []event.Change{{Op: event.Move, From: a.text(4), Path: a.text(4), Diff: "@@\n" + a.text(20)}}
	}
	return e
}

func write(d Document, s *session.Session, events ...event.Event) []byte {
	var out bytes.Buffer
	d.Location = time.UTC
	if s != nil {
		d.Heading(s, &out)
	}
	for _, e := range events {
		d.Render(e, &out)
	}
	d.Close(&out)
	return out.Bytes()
}

var (
	tag = regexp.MustCompile(`<[^>]*>?`)
	// ownHTML is all the HTML that a document may have.
	ownHTML = regexp.MustCompile(
		`\A(?:</details>|<details>\n<summary>` + styledHTML + `</summary>|<p>` + styledHTML + `</p>)\n\z`)
)

const styledHTML = `(?:[^<\n]|<b>[^<\n]*</b>|<i>[^<\n]*</i>|<code>[^<\n]*</code>)*`

// read renders a document, and fails if anything in it is more than text. It returns the HTML, and our own headings.
func read(t rapid.TB, markdown []byte) (page string, headings []string) {
	fail := func(format string, args ...any) { t.Fatalf(format+", in:\n%s", append(args, markdown)...) }
	acts := func(r rune) bool { return r != '\n' && r != '\t' && printable.Acts(r) }
	if bytes.ContainsFunc(markdown, acts) {
		fail("a character acts on a terminal")
	}
	context := parser.NewContext()
	root := reader.Parser().Parse(text.NewReader(markdown), parser.WithContext(context))
	if len(context.References()) > 0 {
		fail("a link is defined")
	}
	openFolds := 0
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.RawHTML, *ast.Image, *ast.CodeBlock:
			fail("there is a %s", node.Kind())
		case *ast.HTMLBlock:
			block := node.Lines().Value(markdown)
			openFolds += bytes.Count(block, []byte("<details>")) - bytes.Count(block, []byte("</details>"))
			if !ownHTML.Match(block) || node.Parent() != root || openFolds < 0 || openFolds > 1 {
				fail("the HTML %q is not ours", block)
			}
		case *ast.Link:
			if !bytes.HasPrefix(node.Destination, []byte("https://")) {
				fail("there is a link to %q", node.Destination)
			}
		case *ast.AutoLink:
			if node.AutoLinkType == ast.AutoLinkURL && !bytes.HasPrefix(node.URL(markdown), []byte("https://")) {
				fail("there is a link to %q", node.URL(markdown))
			}
		case *ast.FencedCodeBlock:
			if string(node.Language(markdown)) == "mermaid" {
				fail("a diagram is drawn")
			}
		case *ast.Heading:
			if node.Level <= 2 {
				headings = append(headings, string(node.Lines().Value(markdown)))
			}
		}
		return ast.WalkContinue, nil
	})
	if openFolds != 0 {
		fail("a fold is left open")
	}

	var rendered strings.Builder
	if err := reader.Renderer().Render(&rendered, markdown, root); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(rendered.String(), "footnote") {
		fail("there is a footnote")
	}
	return rendered.String(), headings
}

// textOf returns the text of some HTML.
func textOf(rendered string) string { return html.UnescapeString(tag.ReplaceAllString(rendered, "")) }

func TestTextStaysText(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		a := author{t: t}
		s := &session.Session{Agent: a.text(3), ID: a.text(3), Title: a.text(10)}
		d := Document{Unfold: true, Dir: "/" + strings.ReplaceAll(a.text(4), "/", "")}
		var events []event.Event
		for range rapid.IntRange(5, 20).Draw(t, "events") {
			events = append(events, a.event())
		}
		// The last turn would be swallowed by anything that was left open.
		events = append(events, event.Event{Kind: event.Assistant, Type: event.Message, Agent: "last", Text: "end"})

		for _, d.Unfold = range []bool{false, true} {
			markdown := write(d, s, events...)
			rendered, headings := read(t, markdown)
			if !strings.HasSuffix(rendered, "<h2>last</h2>\n<p>end</p>\n") {
				t.Fatalf("the last turn is swallowed, in:\n%s", markdown)
			}
			if _, want := read(t, write(d, s, withPlainTexts(events)...)); !slices.Equal(headings, want) {
				t.Fatalf("the headings are %q and not %q, in:\n%s", headings, want, markdown)
			}
			if !d.Unfold {
				continue
			}
			found := word.FindAllString(rendered, -1)
			for i := range a.words {
				if lost := fmt.Sprintf("w%dw", i+1); !slices.Contains(found, lost) {
					t.Fatalf("%s is lost, in:\n%s", lost, markdown)
				}
			}
		}
	})
}

func withPlainTexts(events []event.Event) []event.Event {
	events = slices.Clone(events)
	for i, e := range events {
		events[i] = event.Event{Agent: e.Agent, By: e.By, Kind: e.Kind, Type: e.Type, Text: "text"}
	}
	return events
}

func TestAReplyKeepsItsWordsInOrder(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		for range 20 {
			said := (&author{t: t}).text(60)
			markdown := write(Document{}, nil, event.Event{Kind: event.Assistant, Type: event.Message, Text: said})
			rendered, _ := read(t, markdown)
			// A link's address is in a tag ahead of the link's text, and so only has to be there.
			inText := word.FindAllString(textOf(rendered), -1)
			want := slices.DeleteFunc(word.FindAllString(said, -1), func(w string) bool {
				return !slices.Contains(inText, w) && strings.Contains(rendered, w)
			})
			if !slices.Equal(inText, want) {
				t.Fatalf("%q became:\n%s", said, markdown)
			}
		}
	})
}

// Only code is markup in what a person typed, and nothing is in an output or a title.
func TestTypedTextKeepsEveryCharacter(t *testing.T) {
	squeeze := func(s string) string { return strings.Join(strings.Fields(printable.Text(s)), "") }
	seeded.Check(t, func(t *rapid.T) {
		for range 10 {
			said := (&author{t: t}).text(40)
			prompt := strings.NewReplacer("`", "", "~", "").Replace(said)
			for want, markdown := range map[string][]byte{
				"User" + prompt:    write(Document{}, nil, event.Event{Kind: event.User, Text: prompt}),
				"ompresult" + said: write(Document{}, nil, event.Event{Agent: "omp", Type: event.Result, Text: said}),

				said + "Agent:ompSession:a": write(Document{}, &session.Session{Title: said, Agent: "omp", ID: "a"}),
			} {
				if rendered, _ := read(t, markdown); squeeze(textOf(rendered)) != squeeze(want) {
					t.Fatalf("%q became %q, from:\n%s", want, textOf(rendered), markdown)
				}
			}
		}
	})
}
