package document

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	extended "github.com/yuin/goldmark/extension/ast"

	"ompkit/internal/ui/markup"
)

const (
	// quoted is the margin of a quotation.
	quoted = "> "
	// nothing fills an empty item or line, which would otherwise change how the lines around it are read.
	nothing = "&nbsp;"
)

// prose writes a message within a margin. If the message was too long to be parsed, its text goes into a fence.
func (d *Document) prose(tree *markup.Tree, text, margin string) {
	if tree == nil {
		d.code(text, "")
		return
	}
	tree.Places = d.places()
	lines := blocks(tree, tree.Root)
	for _, line := range indent(lines, margin, margin) {
		d.write(line, "\n")
	}
	if len(lines) > 0 {
		d.write("\n")
	}
}

// indent puts first ahead of the first line, and rest ahead of the others.
func indent(lines []string, first, rest string) []string {
	margin := first
	for i, line := range lines {
		if line == "" {
			margin = strings.TrimRight(margin, " ")
		}
		lines[i] = margin + line
		margin = rest
	}
	return lines
}

// blocks returns the lines of Markdown for a node's blocks.
func blocks(tree *markup.Tree, parent ast.Node) (lines []string) {
	for node := range markup.Children(parent) {
		if previous := node.PreviousSibling(); previous != nil && !staysTight(previous, node) {
			lines = append(lines, "")
		}
		lines = append(lines, block(tree, node)...)
	}
	return lines
}

// staysTight reports whether a list follows an item's text with no blank line, which would space out the outer list.
// A numbered list can do so only if it starts at 1.
func staysTight(previous, next ast.Node) bool {
	list, isList := next.(*ast.List)
	return isList && previous.Kind() == ast.KindTextBlock && (!list.IsOrdered() || list.Start == 1)
}

func block(tree *markup.Tree, node ast.Node) []string {
	switch node := node.(type) {
	case *ast.Heading:
		// The first two levels are the document's own.
		level := min(max(node.Level+1, 3), 6)
		return []string{strings.Repeat("#", level) + " " + strings.Join(inlineLines(tree, node), " ")}
	case *ast.List:
		return list(tree, node)
	case *ast.Blockquote:
		return indent(contents(tree, node), quoted, quoted)
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		return codeBlock(tree, node)
	case *ast.ThematicBreak:
		return []string{"___"} // Dashes or asterisks would merge with the marker of an item.
	case *extended.Table:
		return table(tree, node)
	}
	return paragraph(tree, node)
}

// contents returns the lines of an item or a quotation, of which there is at least one.
func contents(tree *markup.Tree, parent ast.Node) []string {
	if !parent.HasChildren() {
		return []string{nothing}
	}
	return blocks(tree, parent)
}

// paragraph keeps the breaks between lines, as the agents' own screens do.
func paragraph(tree *markup.Tree, node ast.Node) []string {
	const lineBreak = "  "
	lines := inlineLines(tree, node)
	for i := range lines {
		lines[i] = cmp.Or(lines[i], nothing)
		if i < len(lines)-1 {
			lines[i] += lineBreak
		}
	}
	return lines
}

func list(tree *markup.Tree, node *ast.List) (lines []string) {
	// A longer number is no marker.
	const maxNumber = 999_999_999
	number := node.Start
	for item := range markup.Children(node) {
		if !node.IsTight && lines != nil {
			lines = append(lines, "")
		}
		marker := "- "
		if node.IsOrdered() {
			marker = fmt.Sprintf("%d%c ", min(number, maxNumber), node.Marker)
			number++
		}
		lines = append(lines, indent(contents(tree, item), marker, strings.Repeat(" ", len(marker)))...)
	}
	return lines
}

func codeBlock(tree *markup.Tree, node ast.Node) []string {
	code, info := tree.CodeBlock(node)
	fence := markup.Fence(minFence, code...)
	opening := []string{fence + info}
	if !isHighlighted(info) {
		opening = []string{escapeLine(info), "", fence}
	}
	return slices.Concat(opening, code, []string{fence})
}

// drawnLanguages are those that some renderers draw instead of showing them, and for which they may load images.
var drawnLanguages = strings.Fields("mermaid math geojson topojson stl plantuml puml kroki dot graphviz vega vega-lite")

// isHighlighted reports whether what follows a fence is at most the name of a language to colour the code by.
func isHighlighted(info string) bool {
	isOdd := func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune("+#-_", r) }
	return !strings.ContainsFunc(info, isOdd) && !slices.Contains(drawnLanguages, strings.ToLower(info))
}

var alignmentMarks = map[extended.Alignment]string{extended.AlignRight: "--:", extended.AlignCenter: ":-:"}

func table(tree *markup.Tree, node *extended.Table) (lines []string) {
	join := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }
	for row := range markup.Children(node) {
		var cells []string
		for cell := range markup.Children(row) {
			cells = append(cells, strings.Join(inlineLines(tree, cell), " "))
		}
		lines = append(lines, join(cells))
	}
	var marks []string
	for _, alignment := range node.Alignments {
		marks = append(marks, cmp.Or(alignmentMarks[alignment], "---"))
	}
	return slices.Insert(lines, 1, join(marks))
}
