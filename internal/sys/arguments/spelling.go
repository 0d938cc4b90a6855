package arguments

import (
	"slices"
	"strings"
	"unicode"
)

// Plainly returns a command line with each flag in a word of its own, as "-s -y" for "-sy". A long flag in camel case
// gets its dashes if the grammar knows it only with them, since some parsers take both forms.
func (g Grammar) Plainly(argv []string) (plain []string) {
	for len(argv) > 0 {
		arg := g.first(argv)
		if respelt := g.respell(arg.Flag, argv[0]); respelt != nil {
			argv = append(respelt, argv[1:]...)
			continue
		}
		plain = append(plain, arg.Raw...)
		argv = argv[len(arg.Raw):]
	}
	return plain
}

// respell returns the words that the word of an unknown flag stands for, or nil.
func (g Grammar) respell(flag, word string) []string {
	const short = len("-s")
	switch {
	case len(flag) <= short || g.Knows(flag):
		return nil
	case slices.Contains(g.Switches, flag[:short]) && unicode.IsLetter(rune(flag[short])):
		return []string{flag[:short], "-" + flag[short:]}
	case g.Knows(withDashes(flag)):
		return []string{withDashes(flag) + word[len(flag):]}
	}
	return nil
}

func withDashes(flag string) string {
	var dashed strings.Builder
	for _, letter := range flag {
		if unicode.IsUpper(letter) {
			dashed.WriteByte('-')
		}
		dashed.WriteRune(unicode.ToLower(letter))
	}
	return dashed.String()
}

// LocatePaths returns what locate finds for a flag's value, or else for each of its parts between commas.
// Like locate, it returns "" unless all is there.
func LocatePaths(value string, locate func(path string) string) string {
	if whole := locate(value); whole != "" {
		return whole
	}
	parts := strings.Split(value, ",")
	for i, part := range parts {
		parts[i] = locate(strings.TrimSpace(part))
		if parts[i] == "" {
			return ""
		}
	}
	return strings.Join(parts, ",")
}
