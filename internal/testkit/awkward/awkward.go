// Package awkward makes up text that is hard to print safely.
package awkward

import (
	"strings"
	"unicode/utf8"

	"pgregory.net/rapid"
)

// Text has quotes, controls, wide characters and bytes that are not UTF-8.
var Text = rapid.Custom(func(t *rapid.T) string {
	pieces := rapid.SampledFrom([]string{
		"word", " ", "日本語", "é", "👩‍💻", "'", `"`, `\`, "$(x)", "`", "!", "~", "*", "#", "=", "{a,b}",
		"\t", "\n", "\r", "\x1b[31m", "\x1b]0;x\a", "\x7f", "\u009b", "\u202e", "\u2028",
		"\xff", "\u3000", "\u00a0", "%s", "-",
	})
	return strings.Join(rapid.SliceOfN(pieces, 0, 30).Draw(t, "pieces"), "")
})

// IsInert reports whether a string that was made from Text can no longer act on a terminal.
func IsInert(s string) bool {
	return utf8.ValidString(s) && !strings.ContainsAny(s, "\t\n\r\x1b\a\x7f\u009b\u202e\u2028")
}
