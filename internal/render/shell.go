package render

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Shells disagree about these two inside quotes, but not about escaping them outside.
var shellPieces = regexp.MustCompile(`['\\]|[^'\\]+`)

// Shell quotes words as a command line that a shell reads back exactly.
func Shell(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "''"
		if word != "" {
			quoted[i] = shellPieces.ReplaceAllStringFunc(word, quotePiece)
		}
	}
	return strings.Join(quoted, " ")
}

func quotePiece(piece string) string {
	if piece == "'" || piece == `\` {
		return `\` + piece
	}
	// It fails only for NUL, which no path, ID, argument or variable can hold.
	quoted, _ := syntax.Quote(piece, syntax.LangBash)
	if quoted == piece && strings.Contains(piece, "!") { // history expansion, which Quote does not know
		return "'" + piece + "'"
	}
	return quoted
}
