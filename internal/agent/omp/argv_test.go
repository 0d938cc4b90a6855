package omp

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ompkit/internal/sys/arguments"
	"ompkit/internal/testkit/seeded"
)

func TestReference(t *testing.T) {
	const id = "01a2ca6f-9a79-76c0-b980-a3e46ecb015b"
	// Each result is the reference and then the rest, or "" if there is no reference.
	for line, want := range map[string]string{
		"--resume abcd hello":           "abcd|hello",
		"--session=abcd":                "abcd|",
		"-r first -r last":              "last|",
		"-r abcd --resume":              "",
		"--resume --model x":            "",
		"--resume=":                     "",
		"--fork abcd --resume other -p": "fork abcd|-p",
		"-c ID":                         "ID|",
		"--continue=x ID":               "ID|",
		"ID --model x --continue":       "ID|--model x",
		"-c ID hello":                   "ID|hello",
		"-c @file ID":                   "ID|@file",
		"-c hello ID":                   "",
		"-c abcd":                       "",
		"--model ID -c":                 "",
		"launch -c ID":                  "ID|launch",
		"acp --resume abcd":             "abcd|acp",
		"--model --resume abcd":         "",
		"--plan --resume abcd":          "abcd|--plan",
		"--unknown --resume abcd hello": "abcd|hello --unknown",
		"--yolo grep -r abcd":           "",
		"--unknown grep -r abcd":        "abcd|--unknown grep",
		"hello grep -r abcd":            "abcd|hello grep",
		"-- --resume abcd":              "",
		"--resume abcd --help":          "",
		"find -r abcd":                  "",
		"--no-ui grep -r abcd":          "",

		"--system-prompt-template -r abcd": "",
	} {
		got := ""
		if ref, found := FindReference(Parse(strings.Fields(strings.ReplaceAll(line, "ID", id)))); found {
			got = strings.ReplaceAll(ref.Value, id, "ID") + "|" + strings.Join(Join(ref.Rest), " ")
			if ref.Fork {
				got = "fork " + got
			}
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestRemovingAFlagChangesTheMeaningOfNoOther(t *testing.T) {
	word := rapid.SampledFrom([]string{
		"--resume", "--profile", "--model", "--yolo", "--unknown", "--x=y", "-p", "--", "word", "other", "",
	})
	meaning := func(args arguments.Args) (flags []string, words []string) {
		for _, arg := range args {
			if arg.Flag == "" {
				words = append(words, arg.Value)
			} else {
				flags = append(flags, strings.Join(arg.Raw, " "))
			}
		}
		slices.Sort(flags)
		return flags, words
	}
	seeded.Check(t, func(t *rapid.T) {
		argv := append(rapid.SliceOfN(word, 0, 12).Draw(t, "argv"), "last")
		if got := Join(Parse(argv)); !slices.Equal(got, argv) {
			t.Fatalf("%q came back as %q", argv, got)
		}
		kept := Parse(argv).Without("--resume", "--profile")
		wantFlags, wantWords := meaning(kept)
		flags, words := meaning(Parse(Join(kept)))
		if !slices.Equal(flags, wantFlags) || !slices.Equal(words, wantWords) {
			t.Fatalf("%q became %q", argv, Join(kept))
		}
	})
}
