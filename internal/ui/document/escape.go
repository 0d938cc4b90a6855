package document

import (
	"fmt"
	"strings"

	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/markup"
)

const minFence = len("```")

// escapeLine returns any text as Markdown that shows it on one line, and has no mark or link in it.
func escapeLine(text string) string { return escape(strings.TrimSpace(printable.Text(text)), true) }

// escape returns Markdown that shows a printable text. It escapes only what could be a mark, so that the document
// can also be read unrendered, and it assumes the worst of whatever is to stand next to the text.
func escape(text string, startsLine bool) string {
	var escaped strings.Builder
	// A mark at this offset would begin a list, a heading or the like.
	lineMark := -1
	if startsLine {
		lineMark = len(text) - len(strings.TrimLeft(text, "0123456789"))
	}
	for i := range len(text) {
		// Some renderers do not know a backslash before these two.
		switch {
		case text[i] == '<':
			escaped.WriteString("&lt;")
			continue
		case text[i] == '&' && !isSpaceAt(text, i+1) && !strings.HasPrefix(text[i:], "&& "):
			escaped.WriteString("&amp;")
			continue
		case i == lineMark && beginsBlock(text, i), isMarkAt(text, i):
			escaped.WriteByte('\\')
		}
		escaped.WriteByte(text[i])
	}
	return escaped.String()
}

// beginsBlock reports whether the first character of a line, or the first behind its number, is a mark.
func beginsBlock(line string, i int) bool {
	if i == 0 {
		return strings.IndexByte(">-+=:", line[i]) >= 0
	}
	return (line[i] == '.' || line[i] == ')') && (i+1 == len(line) || isSpaceAt(line, i+1))
}

func isMarkAt(text string, i int) bool {
	switch text[i] {
	case '\\', '`', '*', '[', ']', '~', '|', '$':
		return true
	case '_':
		return !isWordAt(text, i-1) || !isWordAt(text, i+1)
	case '#':
		return !isWordAt(text, i-1)
	case '!':
		return i+1 == len(text) // A link may follow, which would become an image.
	// A renderer that finds an address in text also takes in the backslash or the backtick behind it.
	case ':':
		return strings.HasPrefix(text[i:], "://")
	case '.':
		return i >= len("www") && strings.EqualFold(text[i-len("www"):i], "www")
	}
	return false
}

func isSpaceAt(text string, i int) bool { return i < len(text) && (text[i] == ' ' || text[i] == '\t') }

func isWordAt(text string, i int) bool {
	return i >= 0 && i < len(text) && isAlphanumeric(rune(text[i]))
}

func isAlphanumeric(r rune) bool {
	return ('a' <= r && r <= 'z') || ('A' <= r && r <= 'Z') || ('0' <= r && r <= '9')
}

// escapeHTML returns any text as HTML that shows it on one line. It also
// escapes what would be a link or code to a renderer that looks for Markdown in HTML.
func escapeHTML(text string) string { return htmlEscaper.Replace(printable.Text(text)) }

var htmlEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "[", "&#91;", "`", "&#96;")

// codeSpan returns Markdown that shows a printable text as code.
func codeSpan(code string) string {
	if strings.TrimSpace(code) == "" {
		return code
	}
	fence := markup.Fence(1, code)
	if strings.Trim(code, "` ") != code {
		return fence + " " + code + " " + fence
	}
	return fence + code + fence
}

// isWebAddress reports whether an address may become a link. Any other is a file on the sender's machine, or a script.
func isWebAddress(address string) bool {
	return strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://")
}

// escapeAddress returns an address in angle brackets, with nothing in it that could end them or a table's cell.
func escapeAddress(address string) string {
	escaped := []byte{'<'}
	for _, b := range []byte(address) {
		if b <= ' ' || strings.IndexByte("<>\\`|\"", b) >= 0 {
			escaped = fmt.Appendf(escaped, "%%%02X", b)
		} else {
			escaped = append(escaped, b)
		}
	}
	return string(escaped) + ">"
}
