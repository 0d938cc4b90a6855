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
	Text      string
	LastBlock int // the line on which that begins
}

// fencedCode returns a document's toml, jq and example blocks.
func fencedCode(markdown []byte) map[string]Code {
	type joined struct {
		strings.Builder
		lines, lastBlock int
	}
	languages := map[string]*joined{"toml": {}, "jq": {}, "example": {}}
	// Every program does this as it starts, so the prose is not parsed.
	document := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...)).Parse(text.NewReader(markdown))
	counted, linesAbove := 0, 0
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		block, ok := node.(*ast.FencedCodeBlock)
		if !ok || !entering {
			return ast.WalkContinue, nil
		}
		code := languages[strings.ToLower(string(block.Language(markdown)))]
		for i := 0; code != nil && i < block.Lines().Len(); i++ {
			line := block.Lines().At(i)
			counted, linesAbove = line.Start, linesAbove+bytes.Count(markdown[counted:line.Start], []byte("\n"))
			code.WriteString(strings.Repeat("\n", linesAbove-code.lines))
			code.Write(markdown[line.Start:line.Stop])
			code.lines, code.lastBlock = linesAbove+1, linesAbove+1-i
		}
		return ast.WalkContinue, nil
	})

	all := map[string]Code{}
	for language, code := range languages {
		all[language] = Code{Text: code.String(), LastBlock: code.lastBlock}
	}
	return all
}
