package markup

// This file teaches goldmark the check boxes, struck text and tables of GitHub's Markdown. goldmark has a package
// for them, but linking it adds over a millisecond to every start, and its tables drop the cells of an overlong row.

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	extended "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

type checkBoxParser struct{}

func (checkBoxParser) Trigger() []byte { return []byte{'['} }

func (checkBoxParser) Parse(parent ast.Node, block text.Reader, _ parser.Context) ast.Node {
	startsItem := parent.Parent().Kind() == ast.KindListItem && parent.PreviousSibling() == nil
	if !startsItem || parent.HasChildren() || parent.Kind() == ast.KindHeading {
		return nil
	}
	line, _ := block.PeekLine()
	box := string(line[:min(len(line), len("[ ] "))])
	if box != "[ ] " && box != "[x] " && box != "[X] " {
		return nil
	}
	block.Advance(len(box))
	return extended.NewTaskCheckBox(box != "[ ] ")
}

// strikeParser takes only a pair of tildes for a mark, since a single one mostly starts a path or means "about".
type strikeParser struct{}

func (strikeParser) Trigger() []byte { return []byte{'~'} }

func (s strikeParser) Parse(_ ast.Node, block text.Reader, pc parser.Context) ast.Node {
	const length = len("~~")
	before := block.PrecendingCharacter()
	line, segment := block.PeekLine()
	mark := parser.ScanDelimiter(line, before, length, s)
	if mark == nil || mark.OriginalLength != length || before == '~' {
		return nil
	}
	mark.Segment = segment.WithStop(segment.Start + length)
	block.Advance(length)
	pc.PushDelimiter(mark)
	return mark
}

func (strikeParser) IsDelimiter(b byte) bool { return b == '~' }

func (strikeParser) CanOpenCloser(opener, closer *parser.Delimiter) bool {
	return opener.Char == closer.Char
}

func (strikeParser) OnMatch(int) ast.Node { return extended.NewStrikethrough() }

// tableFinder makes a table of the end of a paragraph. Its children are all rows, of which the first is the header.
type tableFinder struct{}

func (tableFinder) Transform(paragraph *ast.Paragraph, reader text.Reader, _ parser.Context) {
	source := reader.Source()
	lines := paragraph.Lines()
	for i := 1; i < lines.Len(); i++ {
		alignments := alignmentsIn(lines.At(i), source)
		if alignments == nil || len(cellsIn(lines.At(i-1), source)) != len(alignments) {
			continue
		}
		table := extended.NewTable()
		table.Alignments = alignments
		table.SetBlankPreviousLines(true)
		table.AppendChild(table, newRow(lines.At(i-1), source, alignments))
		for _, line := range lines.Sliced(i+1, lines.Len()) {
			table.AppendChild(table, newRow(line, source, alignments))
		}

		parent := paragraph.Parent()
		parent.InsertAfter(parent, paragraph, table)
		lines.SetSliced(0, i-1)
		if lines.Len() == 0 {
			parent.RemoveChild(parent, paragraph)
		}
		return
	}
}

// alignmentsIn returns how the line of dashes under a header aligns each column, or nil for any other line.
func alignmentsIn(line text.Segment, source []byte) (alignments []extended.Alignment) {
	typed := line.Value(source)
	if !bytes.Contains(typed, []byte("|")) || len(bytes.Trim(typed, "|-: \t\n")) > 0 {
		return nil
	}
	for _, cell := range cellsIn(line, source) {
		dashes, left := bytes.CutPrefix(cell.Value(source), []byte(":"))
		dashes, right := bytes.CutSuffix(dashes, []byte(":"))
		if len(dashes) == 0 || len(bytes.Trim(dashes, "-")) > 0 || len(alignments) == maxColumns {
			return nil
		}
		alignment := extended.AlignNone
		switch {
		case left && right:
			alignment = extended.AlignCenter
		case right:
			alignment = extended.AlignRight
		}
		alignments = append(alignments, alignment)
	}
	return alignments
}

// newRow returns a row with one cell for each column. The last cell takes in any that are left over.
func newRow(line text.Segment, source []byte, alignments []extended.Alignment) ast.Node {
	row := extended.NewTableRow(alignments)
	cells := cellsIn(line, source)
	if len(cells) > len(alignments) {
		cells[len(alignments)-1].Stop = cells[len(cells)-1].Stop
	}
	for i := range alignments {
		cell := extended.NewTableCell()
		if i < len(cells) {
			cell.Lines().Append(cells[i])
		}
		row.AppendChild(row, cell)
	}
	return row
}

// cellsIn splits a row at its bars. Models seldom escape a bar in code, so that is not taken for a border.
func cellsIn(line text.Segment, source []byte) (cells []text.Segment) {
	line = trimmed(line.Start, line.Stop, source)
	codeIsClosed := bytes.Count(line.Value(source), []byte("`"))%2 == 0
	inCode := false
	start := line.Start
	for i := line.Start; i < line.Stop; i++ {
		switch {
		case source[i] == '\\':
			i++
		case source[i] == '`' && codeIsClosed:
			inCode = !inCode
		case source[i] == '|' && !inCode:
			if i > line.Start {
				cells = append(cells, trimmed(start, i, source))
			}
			start = i + 1
		}
	}
	if start < line.Stop {
		cells = append(cells, trimmed(start, line.Stop, source))
	}
	return cells
}

func trimmed(start, stop int, source []byte) text.Segment {
	segment := text.NewSegment(start, stop)
	segment = segment.TrimLeftSpace(source)
	return segment.TrimRightSpace(source)
}
