package printable

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

// shellPieces splits a word at each single quote and backslash. Shells disagree about
// those two characters inside quotes, but not about escaping them outside.
var shellPieces = regexp.MustCompile(`['\\]|[^'\\]+`)

// Shell quotes words as one line that a POSIX shell and fish read back exactly, and that cannot act on a terminal.
func Shell(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if word == Text(word) {
			quoted[i] = quote(word)
		} else {
			quoted[i] = quoteControls(word)
		}
	}
	return strings.Join(quoted, " ")
}

// ForShell is Shell for a line that only a shell reads. Its control characters stay as they are.
func ForShell(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, " ")
}

func quote(word string) string {
	if word == "" {
		return "''"
	}
	return shellPieces.ReplaceAllStringFunc(word, quotePiece)
}

func quotePiece(piece string) string {
	if piece == "'" || piece == `\` {
		return `\` + piece
	}
	// Quote fails only for NUL, which no path, ID, argument or variable can hold.
	quoted, _ := syntax.Quote(piece, syntax.LangBash)
	// Quote does not know history expansion or fish's %self, and has only bash's $'…' for a character such as U+3000.
	if quoted != piece || strings.Contains(piece, "!") || piece == "%self" {
		return "'" + piece + "'"
	}
	return piece
}

// quoteControls has printf spell out a word that cannot be shown as it is, since dash and fish have no $'…'.
// Only the newlines at the word's end are written as $'\n', because a command substitution would drop them.
func quoteControls(word string) string {
	body := strings.TrimRight(word, "\n")
	var format strings.Builder
	for rest := body; rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		looksLikeFlag := r == '-' && rest == body
		if Acts(r) || r == utf8.RuneError || looksLikeFlag || strings.ContainsRune(`'"\%!`, r) {
			for _, b := range []byte(rest[:size]) {
				fmt.Fprintf(&format, `\%03o`, b)
			}
		} else {
			format.WriteRune(r)
		}
		rest = rest[size:]
	}
	return `"$(printf '` + format.String() + `')"` + strings.Repeat(`$'\n'`, len(word)-len(body))
}
