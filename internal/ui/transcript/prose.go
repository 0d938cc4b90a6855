package transcript

import (
	"fmt"
	"strings"

	"github.com/yuin/goldmark/ast"
	extended "github.com/yuin/goldmark/extension/ast"

	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/markup"
	"ompkit/internal/ui/render"
)

// prose writes a model's Markdown. Without colour it stays as typed, since its marks are then all the styling it has.
func (t *Transcript) prose(text, indent string) {
	var tree *markup.Tree
	if t.Colour {
		tree = markup.Parse(text)
	}
	if tree == nil {
		t.asTyped(text, margin{indent, indent}, render.Plain)
		return
	}
	tree.Places = t.places()
	w := proseWriter{Transcript: t, tree: tree, margins: []margin{{indent, indent}}}
	w.blocks(tree.Root, render.Plain)
}

// proseWriter writes the blocks of one text in their styles.
type proseWriter struct {
	*Transcript
	tree *markup.Tree
	// margins has the text's own margin, and one for each item or quotation that is being written.
	margins []margin
}

// write writes a line that is painted already.
func (w *proseWriter) write(line string) {
	prefix := ""
	for i, m := range w.margins {
		prefix += m.first
		w.margins[i].first = m.rest
	}
	if line == "" {
		prefix = strings.TrimRight(prefix, " ")
	}
	w.line(prefix + line)
}

// room returns how many columns the margins leave, or 0 if nothing is wrapped.
func (w *proseWriter) room() int {
	if w.Width == 0 {
		return 0
	}
	room := w.Width
	for _, m := range w.margins {
		room -= printable.Width(m.rest)
	}
	return max(room, minText)
}

func (w *proseWriter) blocks(parent ast.Node, style render.Style) {
	for block := range markup.Children(parent) {
		previous := block.PreviousSibling()
		// The parser does not note the blank lines of a quotation, but two paragraphs always have one between them.
		if previous != nil && (block.HasBlankPreviousLines() || previous.Kind() == block.Kind()) {
			w.write("")
		}
		w.block(block, style)
	}
}

func (w *proseWriter) block(block ast.Node, style render.Style) {
	switch block := block.(type) {
	case *ast.Heading:
		w.heading(block, style.With(render.Bold))
	case *ast.List:
		w.list(block, style)
	case *ast.Blockquote:
		w.nested(block, margin{"▎ ", "▎ "}, style.With(render.Italic))
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		w.codeBlock(block)
	case *ast.ThematicBreak:
		const maxRule = 40
		w.write(render.Faint.Paint(strings.Repeat("─", min(max(w.room(), minText), maxRule))))
	case *extended.Table:
		w.table(block, style)
	default:
		w.paragraph(block, style)
	}
}

func (w *proseWriter) paragraph(block ast.Node, style render.Style) {
	var text styledText
	text.addChildren(w.tree, block, style)
	w.wrapped(&text)
}

func (w *proseWriter) wrapped(text *styledText) {
	for _, line := range text.lines(w.room(), w.BreakCode) {
		w.write(line)
	}
}

func (w *proseWriter) heading(heading *ast.Heading, style render.Style) {
	if !heading.HasChildren() {
		w.write(style.Paint(strings.Repeat("#", heading.Level)))
		return
	}
	if heading.Level <= 2 {
		style = style.With(render.Underline)
	}
	w.paragraph(heading, style)
}

func (w *proseWriter) list(list *ast.List, style render.Style) {
	number := list.Start
	for item := range markup.Children(list) {
		if !list.IsTight && item.PreviousSibling() != nil {
			w.write("")
		}
		marker := ""
		if list.IsOrdered() {
			marker = fmt.Sprintf("%d. ", number)
			number++
		}
		itemStyle := style
		switch box := checkBoxOf(item); {
		case box != nil && box.IsChecked:
			marker += render.Green.Paint("☑") + " "
			itemStyle = style.With(render.Faint)
		case box != nil:
			marker += "☐ "
		case marker == "":
			marker = "• "
		}
		w.nested(item, margin{marker, strings.Repeat(" ", printable.Width(marker))}, itemStyle)
	}
}

func checkBoxOf(item ast.Node) *extended.TaskCheckBox {
	if !item.HasChildren() {
		return nil
	}
	box, _ := item.FirstChild().FirstChild().(*extended.TaskCheckBox)
	return box
}

// nested writes an item or a quotation within a further margin. If that would leave
// no room for text, the marker gets a line of its own and the text is not indented.
func (w *proseWriter) nested(parent ast.Node, m margin, style render.Style) {
	fits := w.Width == 0 || w.room()-printable.Width(m.rest) > minText
	if !fits || !parent.HasChildren() {
		w.write(printable.Fit(strings.TrimRight(m.first, " "), max(w.room(), minText)))
		w.blocks(parent, style)
		return
	}
	w.margins = append(w.margins, m)
	w.blocks(parent, style)
	w.margins = w.margins[:len(w.margins)-1]
}

// codeBlock keeps the fences, which show where code starts and ends and put nothing into a line that is copied.
func (w *proseWriter) codeBlock(block ast.Node) {
	write := func(line string, style render.Style) {
		for part := range strings.SplitSeq(w.code(line, w.room()), "\n") {
			w.write(style.PaintIf(part != "", part))
		}
	}
	lines, info := w.tree.CodeBlock(block)
	fence := markup.Fence(len("```"), lines...)
	write(fence+info, render.Faint)
	for _, line := range lines {
		write(line, codeStyle)
	}
	write(fence, render.Faint)
}
