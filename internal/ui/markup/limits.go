package markup

import (
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// goldmark reads a line again for each list or quotation that it is in, and may search a whole paragraph for each
// mark in it. These limits keep that work in proportion to the text. What lies beyond them stays as it was typed.
const (
	maxBytes = 256 << 10
	maxDepth = 8
	// maxMarks is how many of a paragraph's asterisks, brackets and so on are looked at.
	maxMarks = 500
	// maxColumns bounds the empty cells with which the short rows of a table are filled up.
	maxColumns = 24
)

// shallow is a parser of lists or quotations that opens none below maxDepth.
type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for node := parent; node != nil; node = node.Parent() {
		if node.Kind() == ast.KindListItem || node.Kind() == ast.KindBlockquote {
			depth++
		}
	}
	if depth >= maxDepth {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, pc)
}

// rationed is a parser of marks that gives up once a paragraph has had maxMarks.
type rationed struct{ parser.InlineParser }

var marksSeen = parser.NewContextKey()

func (r rationed) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	seen, _ := pc.Get(marksSeen).(int)
	if seen == maxMarks {
		return nil
	}
	pc.Set(marksSeen, seen+1)
	return r.InlineParser.Parse(parent, block, pc)
}

func (r rationed) CloseBlock(parent ast.Node, block text.Reader, pc parser.Context) {
	pc.Set(marksSeen, 0)
	if closer, ok := r.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(parent, block, pc)
	}
}
