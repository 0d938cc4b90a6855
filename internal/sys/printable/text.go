// Package printable makes text safe to print: on a terminal, in a shell command, or within a width.
// Text that came from a file reaches the user only through here.
package printable

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"ompkit/internal/sys/files"
)

// Text returns s as one line that cannot act on a terminal.
func Text(s string) string {
	s = strings.ToValidUTF8(s, string(unicode.ReplacementChar))
	if !strings.ContainsFunc(s, Acts) {
		return s
	}
	var line strings.Builder
	for _, r := range s {
		switch {
		case !Acts(r):
			line.WriteRune(r)
		case unicode.IsSpace(r):
			line.WriteByte(' ')
		default:
			line.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return line.String()
}

// Visible is Text for what the user has to see all of: it also spells out the characters that show as nothing.
func Visible(s string) string {
	var line strings.Builder
	for _, r := range Text(s) {
		if unicode.In(r, unicode.Cf, unicode.Co, unicode.Variation_Selector) {
			line.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			line.WriteRune(r)
		}
	}
	return line.String()
}

// Code is Text for a line in which tabs matter.
func Code(s string) string {
	if !strings.Contains(s, "\t") {
		return Text(s)
	}
	parts := strings.Split(s, "\t")
	for i, part := range parts {
		parts[i] = Text(part)
	}
	return strings.Join(parts, "\t")
}

// Acts reports whether a terminal would obey r, or reorder or break a line for it.
func Acts(r rune) bool {
	if unicode.IsControl(r) {
		return true
	}
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

var colour = regexp.MustCompile("\x1b\\[[0-9;:]*m")

// WithoutColour drops the colours of a program's output. Any other escape sequence is left, to be shown as text.
func WithoutColour(text string) string {
	if !strings.Contains(text, "\x1b") {
		return text
	}
	return colour.ReplaceAllString(text, "")
}

// Tilde abbreviates the home directory at the start of a path.
func Tilde(path, home string) string {
	if home != "/" && files.Within(home, path) {
		return "~" + path[len(home):]
	}
	return path
}

// Age says in at most four characters how long before now something happened.
func Age(then, now time.Time) string {
	const day = 24 * time.Hour
	switch age := now.Sub(then); {
	case age < time.Minute:
		return "now"
	case age < time.Hour:
		return fmt.Sprintf("%dm", age/time.Minute)
	case age < day:
		return fmt.Sprintf("%dh", age/time.Hour)
	case age < 60*day:
		return fmt.Sprintf("%dd", age/day)
	case age < 730*day:
		return fmt.Sprintf("%dmo", age/(30*day))
	default:
		return fmt.Sprintf("%dy", age/(365*day))
	}
}

// Count returns a number with its noun, such as "1 session" or "2 sessions".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
