// Package markup parses the Markdown in a session, for the transcript and the document to lay out again.
//
// The tree has no HTML and no link definitions: both stay the text that was typed. None of its text can act on a
// terminal, and the time to parse it grows no faster than its length.
package markup

import (
	"bytes"
	"iter"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	extended "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/outline"
)

// Tree is a parsed text.
type Tree struct {
	Root ast.Node
	// Places shorten the links that lead to files.
	Places outline.Places

	source []byte
	// asTyped says that a backslash is an ordinary character.
	asTyped bool
}

// fullParser has no parser for a heading that is made by underlining, since a model that writes
// "---" under a line means a rule.
var fullParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(inOrder(
			parser.NewThematicBreakParser(),
			shallow{parser.NewListParser()},
			parser.NewListItemParser(),
			parser.NewCodeBlockParser(),
			parser.NewATXHeadingParser(),
			parser.NewFencedCodeBlockParser(),
			shallow{parser.NewBlockquoteParser()},
			parser.NewParagraphParser(),
		)...),
		parser.WithInlineParsers(inOrder(
			checkBoxParser{},
			rationed{parser.NewCodeSpanParser()},
			rationed{parser.NewLinkParser()},
			rationed{parser.NewAutoLinkParser()},
			rationed{parser.NewEmphasisParser()},
			rationed{strikeParser{}},
		)...),
		parser.WithParagraphTransformers(inOrder(tableFinder{})...),
	)
})

var codeParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(inOrder(
			parser.NewCodeBlockParser(),
			parser.NewFencedCodeBlockParser(),
			parser.NewParagraphParser(),
		)...),
		parser.WithInlineParsers(inOrder(rationed{parser.NewCodeSpanParser()})...),
	)
})

// inOrder gives parsers the priorities with which goldmark tries them in the order given.
func inOrder(parsers ...any) (prioritized []util.PrioritizedValue) {
	for i, p := range parsers {
		prioritized = append(prioritized, util.Prioritized(p, i))
	}
	return prioritized
}

// Parse parses what a model wrote. It returns nil if the text is too long to be worth it.
func Parse(markdown string) *Tree { return parse(markdown, fullParser(), false) }

// ParseTyped is Parse for what a person typed or pasted, in which only code is markup.
func ParseTyped(typed string) *Tree { return parse(typed, codeParser(), true) }

func parse(markdown string, p parser.Parser, asTyped bool) *Tree {
	if len(markdown) > maxBytes {
		return nil
	}
	var source []byte
	for line := range outline.Lines(markdown) {
		source = append(source, printable.Code(line)...)
		source = append(source, '\n')
	}
	return &Tree{Root: p.Parse(text.NewReader(source)), source: source, asTyped: asTyped}
}

// Children yields a node's children.
func Children(parent ast.Node) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
			if !yield(child) {
				return
			}
		}
	}
}

// Text returns what a run of text says.
func (t *Tree) Text(node *ast.Text) string {
	if t.asTyped {
		return string(node.Value(t.source))
	}
	return string(util.UnescapePunctuations(node.Value(t.source)))
}

// LineBreak returns "" if a line goes on after a run of text, and otherwise a newline. In a text that stays as
// it was typed, the next line's indentation follows the newline.
func (t *Tree) LineBreak(node *ast.Text) string {
	if !node.SoftLineBreak() && !node.HardLineBreak() {
		return ""
	}
	if !t.asTyped {
		return "\n"
	}
	end, next, _ := bytes.Cut(t.source[node.Segment.Stop:], []byte("\n"))
	indentation := next[:util.TrimLeftSpaceLength(next)]
	// The parser takes a backslash at the end of a line for a mark.
	return strings.TrimSpace(string(end)) + "\n" + string(indentation)
}

// Code returns the text of a code span, as one line.
func (t *Tree) Code(span *ast.CodeSpan) string {
	var code strings.Builder
	for part := range Children(span) {
		code.Write(part.(*ast.Text).Value(t.source))
	}
	line := strings.ReplaceAll(code.String(), "\n", " ")
	for parent := span.Parent(); parent != nil; parent = parent.Parent() {
		if parent.Kind() == extended.KindTableCell {
			return strings.ReplaceAll(line, `\|`, "|")
		}
	}
	return line
}

// CodeBlock returns the lines of a code block, and what follows its opening fence, which is mostly a language.
func (t *Tree) CodeBlock(block ast.Node) (lines []string, info string) {
	for i := range block.Lines().Len() {
		line := block.Lines().At(i)
		lines = append(lines, strings.TrimSuffix(string(line.Value(t.source)), "\n"))
	}
	if fenced, ok := block.(*ast.FencedCodeBlock); ok && fenced.Info != nil {
		info = string(fenced.Info.Value(t.source))
	}
	return lines, info
}

// Target returns where a link, an image or an address in angle brackets leads, and its title if it has one.
func (t *Tree) Target(link ast.Node) (address, title string) {
	switch link := link.(type) {
	case *ast.Link:
		return t.Places.Path(unescape(link.Destination)), unescape(link.Title)
	case *ast.Image:
		return t.Places.Path(unescape(link.Destination)), unescape(link.Title)
	case *ast.AutoLink:
		return string(link.Label(t.source)), ""
	}
	return "", ""
}

func unescape(value []byte) string { return printable.Text(string(util.UnescapePunctuations(value))) }

// Fence returns a run of at least so many backticks that is longer than any in the texts, so that none can close it.
func Fence(atLeast int, texts ...string) string {
	length := atLeast
	for _, text := range texts {
		run := 0
		for i := range len(text) {
			if text[i] == '`' {
				run++
				length = max(length, run+1)
			} else {
				run = 0
			}
		}
	}
	return strings.Repeat("`", length)
}
