package adapter

import (
	"bytes"
	"strings"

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

// codeBuilder joins the blocks of one language into a Code.
type codeBuilder struct {
	text      strings.Builder
	lines     int
	lastBlock int
}

// addLine adds a line of a block, behind as many blank lines as give it the number that it has in the document.
func (b *codeBuilder) addLine(number int, line []byte) {
	b.text.WriteString(strings.Repeat("\n", number-1-b.lines))
	b.text.Write(line)
	b.lines = number
}

// fencedCode returns a document's toml, jq and example blocks.
func fencedCode(markdown []byte) map[string]Code {
	languages := map[string]*codeBuilder{"toml": {}, "jq": {}, "example": {}}
	// Every program does this as it starts, so the prose is not parsed.
	blockParser := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))
	document := blockParser.Parse(text.NewReader(markdown))
	// The line at offset has this number, so that no part of the document is counted twice.
	offset := 0
	number := 1
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		block, ok := node.(*ast.FencedCodeBlock)
		if !ok || !entering {
			return ast.WalkContinue, nil
		}
		code := languages[strings.ToLower(string(block.Language(markdown)))]
		if code == nil {
			return ast.WalkContinue, nil
		}
		for i := range block.Lines().Len() {
			line := block.Lines().At(i)
			number += bytes.Count(markdown[offset:line.Start], []byte("\n"))
			offset = line.Start
			code.addLine(number, markdown[line.Start:line.Stop])
			code.lastBlock = number - i
		}
		return ast.WalkContinue, nil
	})

	all := map[string]Code{}
	for language, code := range languages {
		all[language] = Code{Text: code.text.String(), LastBlock: code.lastBlock}
	}
	return all
}
