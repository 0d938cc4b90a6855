package arguments

import (
	"slices"
	"strings"
	"testing"
)

// FuzzCommandLine checks that reading a line loses no word, and that taking a flag out leaves the rest its meaning.
func FuzzCommandLine(f *testing.F) {
	grammar := Grammar{
		Valued:   []string{"-v", "--with-value"},
		Optional: []string{"-o", "-L"},
		Lists:    []string{"-l", "-L"},
		Switches: []string{"-s", "-x"},
	}
	for _, line := range []string{
		"-v -x a -l b c -x d", "-o -x a -s", "--withValue=a -sso b - -- -x", "-L a -x b --other -x c -v",
		"exec -o -x prompt -s",
	} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		argv := strings.Split(line, " ")
		args := grammar.Parse(argv)
		if !slices.Equal(args.Words(), argv) {
			t.Errorf("it is read as %q", args)
		}
		plain := grammar.Plainly(argv)
		if !slices.Equal(grammar.Plainly(plain), plain) {
			t.Errorf("%q is not plain yet", plain)
		}

		runs := Line{nil}
		for _, arg := range args {
			if arg.Flag == "-x" {
				runs = append(runs, nil)
			} else {
				runs[len(runs)-1] = append(runs[len(runs)-1], arg.Raw...)
			}
		}
		joined := grammar.Join(runs)
		flags, words := meaning(grammar.Parse(joined))
		wantedFlags, wantedWords := meaning(args.Without("-x"))
		if !slices.Equal(flags, wantedFlags) || !slices.Equal(words, wantedWords) {
			t.Errorf("without -x, %q becomes %q", argv, joined)
		}
	})
}

// meaning returns each flag with its values, and the other words, both in order.
func meaning(args Args) (flags, words []string) {
	for _, arg := range args {
		switch {
		case arg.IsWord():
			words = append(words, arg.Value)
		case arg.Flag == End:
			words = append(words, arg.Raw[1:]...)
		default:
			flags = append(flags, strings.Join(arg.Raw, " "))
		}
	}
	return flags, words
}
