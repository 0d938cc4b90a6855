package adapter

import (
	"bytes"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// Code is a document's blocks in one language, joined. Blank lines stand in
// for all else, so that a line has the same number as in the document.
type Code struct {
	Text string
	// LastBlock is the number of the line on which the last block begins.
	LastBlock int
}

// fences are the fenced blocks of a document, by their language in lower case.
type fences struct {
	markdown []byte
	blocks   map[string][]*ast.FencedCodeBlock
}

func findFences(markdown []byte) fences {
	found := fences{markdown: markdown, blocks: map[string][]*ast.FencedCodeBlock{}}
	// Every program does this as it starts for each adapter of the user's, so the prose is not parsed.
	blockParser := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))
	document := blockParser.Parse(text.NewReader(markdown))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if block, isFenced := node.(*ast.FencedCodeBlock); isFenced && entering {
			language := strings.ToLower(string(block.Language(markdown)))
			found.blocks[language] = append(found.blocks[language], block)
		}
		return ast.WalkContinue, nil
	})
	return found
}

// code joins the blocks of one language.
func (f fences) code(language string) (code Code) {
	var joined strings.Builder
	written := 0
	// The line at offset has this number, so that no part of the document is counted twice.
	offset := 0
	number := 1
	for _, block := range f.blocks[language] {
		for i := range block.Lines().Len() {
			line := block.Lines().At(i)
			number += bytes.Count(f.markdown[offset:line.Start], []byte("\n"))
			offset = line.Start
			joined.WriteString(strings.Repeat("\n", number-1-written))
			joined.Write(f.markdown[line.Start:line.Stop])
			written = number
			code.LastBlock = number - i
		}
	}
	code.Text = joined.String()
	return code
}

// takeBlocks gives an adapter its document's blocks for when they are wanted, since most runs read no conversation.
func (a *Adapter) takeBlocks(blocks func() fences) {
	a.Text = func() string { return blocks().code("toml").Text }
	a.Program = sync.OnceValue(func() Code { return blocks().code("jq") })
	a.Examples = sync.OnceValue(func() Code { return blocks().code("example") })
}
