package outline

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"ompkit/internal/sys/jsonl"
)

// Input returns a tool's input as indented lines of "key: value" and "- item". Strings are shown
// without quotes or escapes, since they are mostly commands and the contents of files.
func Input(input []byte) string {
	w := inputWriter{decoder: jsonl.Tokens(input)}
	token := w.next()
	kind := token.Kind()
	if kind == '{' || kind == '[' {
		w.members(kind, "", "")
		return w.text.String()
	}
	if kind == 'n' || kind == 0 {
		return ""
	}
	// Some models' arguments are stored as a string of JSON.
	text := token.String()
	if strings.HasPrefix(text, "{") && jsonl.Valid([]byte(text)) {
		return Input([]byte(text))
	}
	return text
}

type inputWriter struct {
	decoder *jsontext.Decoder
	text    strings.Builder
}

// next returns a token, whose kind is 0 if there is none.
func (w *inputWriter) next() jsontext.Token {
	token, _ := w.decoder.ReadToken()
	return token
}

func (w *inputWriter) hasMember() bool {
	kind := w.decoder.PeekKind()
	return kind != 0 && kind != '}' && kind != ']'
}

// members writes what an object or an array holds. Its first line starts with first, and the others with indent.
func (w *inputWriter) members(kind jsontext.Kind, first, indent string) {
	for w.hasMember() {
		if kind == '{' {
			w.value(first+w.next().String()+":", indent, false)
		} else {
			w.value(first+"-", indent, true)
		}
		first = indent
	}
	w.next()
}

// value writes a value behind its label, which is its key or the dash of an item.
func (w *inputWriter) value(label, indent string, isItem bool) {
	// The limit keeps a deep value from filling its lines with spaces.
	const maxIndent = 24
	if len(indent) < maxIndent {
		indent += "  "
	}
	token := w.next()
	kind := token.Kind()
	switch {
	case kind != '{' && kind != '[':
		w.scalar(label, cmp.Or(token.String(), `""`), indent)
	case !w.hasMember():
		w.next()
		w.scalar(label, "(none)", indent)
	case isItem:
		w.members(kind, label+" ", indent)
	default:
		w.text.WriteString(label + "\n")
		w.members(kind, indent, indent)
	}
}

func (w *inputWriter) scalar(label, text, indent string) {
	if !strings.Contains(text, "\n") {
		w.text.WriteString(label + " " + text + "\n")
		return
	}
	w.text.WriteString(label + "\n")
	for line := range strings.SplitSeq(strings.TrimRight(text, "\n"), "\n") {
		w.text.WriteString(indent + line + "\n")
	}
}
