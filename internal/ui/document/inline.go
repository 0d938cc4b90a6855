package document

import (
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	extended "github.com/yuin/goldmark/extension/ast"

	"ompkit/internal/ui/markup"
)

// bareAddress leaves out the punctuation that ends a sentence, and a parenthesis that it has not opened.
var bareAddress = sync.OnceValue(func() *regexp.Regexp {
	const inner, parenthesis = `[\w\-.~:/?#@!$&*+,;=%]`, `\([\w\-.,%]*\)`
	return regexp.MustCompile(`https?://(?:` + inner + `|` + parenthesis + `)*(?:[\w/=#]|` + parenthesis + `)`)
})

// inlineWriter writes what a paragraph, a heading or a cell says.
type inlineWriter struct {
	tree   *markup.Tree
	inCell bool
	inLink bool

	markdown strings.Builder
	// pending is text that is not escaped yet. The parser splits text at will, and what is a mark depends on the whole.
	pending strings.Builder
	// inWord says that a letter or a digit has been written since the last space.
	inWord bool
}

// inlineLines returns the lines of Markdown for a block's text.
func inlineLines(tree *markup.Tree, block ast.Node) []string {
	w := inlineWriter{tree: tree, inCell: block.Kind() == extended.KindTableCell}
	w.children(block)
	w.flush()
	lines := strings.Split(w.markdown.String(), "\n")
	for i := range lines {
		lines[i] = strings.Trim(lines[i], " \t")
	}
	return lines
}

func (w *inlineWriter) children(parent ast.Node) {
	for node := range markup.Children(parent) {
		switch node := node.(type) {
		case *ast.Text:
			w.pending.WriteString(w.tree.Text(node) + w.tree.LineBreak(node))
		case *ast.CodeSpan:
			w.code(w.tree.Code(node))
		case *ast.Emphasis:
			w.enclose(node, strings.Repeat("*", node.Level))
		case *extended.Strikethrough:
			w.strike(node)
		case *extended.TaskCheckBox:
			w.checkBox(node)
		case *ast.Link, *ast.Image, *ast.AutoLink:
			w.link(node)
		}
	}
}

func (w *inlineWriter) enclose(node ast.Node, mark string) {
	w.mark(mark)
	w.children(node)
	w.mark(mark)
}

// strike writes no marks within marks of the same kind, since four tildes at the start of a line open a fence.
func (w *inlineWriter) strike(node ast.Node) {
	for parent := node.Parent(); parent != nil; parent = parent.Parent() {
		if parent.Kind() == node.Kind() {
			w.children(node)
			return
		}
	}
	w.enclose(node, "~~")
}

func (w *inlineWriter) checkBox(box *extended.TaskCheckBox) {
	if box.IsChecked {
		w.mark("[x] ")
	} else {
		w.mark("[ ] ")
	}
}

// code writes a code span, or plain text where a renderer might not see the span's start or end.
func (w *inlineWriter) code(code string) {
	w.flush()
	// An email address may have a backtick in it, and renderers disagree about a backslash ahead of an escaped bar.
	mayBeEmail := w.inWord && strings.Contains(code, "@")
	mayEndCell := w.inCell && strings.Contains(code, `\|`)
	followsCode := strings.HasSuffix(w.markdown.String(), "`")
	if mayBeEmail || mayEndCell || followsCode || strings.TrimSpace(code) == "" {
		w.pending.WriteString(code)
		return
	}
	if w.inCell {
		code = strings.ReplaceAll(code, "|", `\|`)
	}
	w.mark(codeSpan(code))
}

// link writes a link to the web as one, and any other address as code. An image becomes a link, which loads nothing.
func (w *inlineWriter) link(link ast.Node) {
	address, title := w.tree.Target(link)
	if link.Kind() == ast.KindImage {
		w.pending.WriteString("image: ")
	}
	isLive := isWebAddress(address) && !w.inLink
	switch {
	case isLive && !link.HasChildren():
		w.mark(escapeAddress(address))
	case isLive:
		w.mark("[")
		w.inLink = true
		w.children(link)
		w.mark("](" + escapeAddress(address) + ")")
		w.inLink = false
	case link.Kind() == ast.KindAutoLink:
		w.pending.WriteString("<" + address + ">")
	default:
		w.children(link)
		w.pending.WriteString(" (")
		w.code(address)
		w.pending.WriteString(")")
	}
	if title != "" {
		w.pending.WriteString(" " + title)
	}
}

// mark writes Markdown behind the text so far.
func (w *inlineWriter) mark(markdown string) {
	w.flush()
	w.write(markdown)
}

func (w *inlineWriter) write(markdown string) {
	w.markdown.WriteString(markdown)
	space := strings.LastIndexAny(markdown, " \n")
	w.inWord = (w.inWord && space < 0) || strings.ContainsFunc(markdown[space+1:], isAlphanumeric)
}

// flush writes the pending text.
func (w *inlineWriter) flush() {
	for line := range strings.Lines(w.pending.String()) {
		startsLine := w.markdown.Len() == 0 || strings.HasSuffix(w.markdown.String(), "\n")
		if startsLine {
			// A renderer would drop the spaces that indent a line.
			text := strings.TrimLeft(line, " \t")
			indentation := strings.ReplaceAll(line[:len(line)-len(text)], "\t", "    ")
			w.write(strings.Repeat("&nbsp;", len(indentation)))
			line = text
		}
		line, ends := strings.CutSuffix(line, "\n")
		w.text(line, startsLine)
		if ends {
			w.write("\n")
		}
	}
	w.pending.Reset()
}

// text writes a part of a line, and makes links of the addresses in it.
func (w *inlineWriter) text(text string, startsLine bool) {
	written := 0
	if !w.inLink && strings.Contains(text, "://") {
		for _, match := range bareAddress().FindAllStringIndex(text, -1) {
			w.write(escape(text[written:match[0]], startsLine && written == 0))
			w.write(escapeAddress(text[match[0]:match[1]]))
			written = match[1]
		}
	}
	w.write(escape(text[written:], startsLine && written == 0))
}
