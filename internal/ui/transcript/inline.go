package transcript

import (
	"sort"
	"strings"

	"github.com/yuin/goldmark/ast"
	extended "github.com/yuin/goldmark/extension/ast"

	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/markup"
	"ompkit/internal/ui/render"
)

const codeStyle = render.Cyan

// styledText is text with its styles kept beside it. It is wrapped first and painted afterwards,
// so that no escape sequence is measured and no style runs on into the next line.
type styledText struct {
	text strings.Builder
	runs []run
}

// run is the style of a text from the end of the run before.
type run struct {
	end   int
	style render.Style
}

func (s *styledText) add(text string, style render.Style) {
	s.text.WriteString(expandTabs(text))
	if last := len(s.runs) - 1; last >= 0 && s.runs[last].style == style {
		s.runs = s.runs[:last]
	}
	s.runs = append(s.runs, run{s.text.Len(), style})
}

// addChildren adds what a paragraph, a heading or a cell says.
func (s *styledText) addChildren(tree *markup.Tree, parent ast.Node, style render.Style) {
	for node := range markup.Children(parent) {
		switch node := node.(type) {
		case *ast.Text:
			s.add(tree.Text(node)+tree.LineBreak(node), style)
		case *ast.CodeSpan:
			s.add(tree.Code(node), style.With(codeStyle))
		case *ast.Emphasis:
			emphasis := render.Italic
			if node.Level > 1 {
				emphasis = render.Bold
			}
			s.addChildren(tree, node, style.With(emphasis))
		case *extended.Strikethrough:
			s.addChildren(tree, node, style.With(render.Struck))
		case *ast.Link, *ast.Image, *ast.AutoLink:
			s.addLink(tree, node, style)
		}
	}
}

// addLink shows a link's address behind its text, so that a link cannot hide where it leads.
func (s *styledText) addLink(tree *markup.Tree, link ast.Node, style render.Style) {
	address, title := tree.Target(link)
	if link.Kind() == ast.KindImage {
		s.add("image: ", style.With(render.Faint))
	}
	start := s.text.Len()
	s.addChildren(tree, link, style.With(render.Underline))
	switch label := s.text.String()[start:]; {
	case label == "" && address != "":
		s.add(address, style.With(render.Underline))
	case label != address || label == "":
		s.add(" ("+address+")", style.With(render.Faint))
	}
	if title != "" {
		s.add(" "+title, style.With(render.Faint))
	}
}

// lines returns the text's lines, wrapped to a width unless that is 0, and painted.
func (s *styledText) lines(width int, strict bool) (painted []string) {
	offset := 0
	for line := range strings.SplitSeq(s.text.String(), "\n") {
		parts := []printable.Extent{{End: len(line)}}
		if width > 0 {
			parts = printable.BreakLine(line, width, strict)
		}
		for _, part := range parts {
			painted = append(painted, s.paint(offset+part.Start, offset+part.End))
		}
		offset += len(line) + 1
	}
	return painted
}

func (s *styledText) paint(start, end int) string {
	var painted strings.Builder
	i := sort.Search(len(s.runs), func(i int) bool { return s.runs[i].end > start })
	for ; start < end; i++ {
		stop := min(s.runs[i].end, end)
		if stop > start {
			painted.WriteString(s.runs[i].style.Paint(s.text.String()[start:stop]))
		}
		start = stop
	}
	return painted.String()
}
