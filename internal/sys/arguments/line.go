package arguments

import (
	"slices"
	"strings"
)

// Line is what is left of a command line for the agent. Each run of words is one that stood
// together as typed, and between two runs stood something that has been taken out.
type Line [][]string

// Words returns the words as they were typed, to be shown.
func (l Line) Words() []string { return slices.Concat(l...) }

// Join returns a line's words so that no flag takes a word of a later run as its value.
// The order stays as it was typed, unless such a word has flags behind it.
func (g Grammar) Join(line Line) (words []string) {
	for i, run := range line {
		if len(words) == 0 || len(run) == 0 || !g.wouldTake(words, run[0]) {
			words = append(words, run...)
			continue
		}
		rest := line[i:].Words()
		if !slices.ContainsFunc(rest, startsWithDash) {
			return slices.Concat(words, []string{End}, rest)
		}
		// The run's first words go ahead of the last flags instead, but stay behind any earlier word.
		end := slices.IndexFunc(run, startsWithDash)
		if end < 0 {
			end = len(run)
		}
		at := g.endOfLastWord(words)
		words = slices.Concat(words[:at], run[:end], words[at:], run[end:])
	}
	return words
}

// endOfLastWord returns the index behind the last word that is neither a flag nor a flag's value, or 0.
func (g Grammar) endOfLastWord(words []string) int {
	args := g.Parse(words)
	for len(args) > 0 && !args[len(args)-1].IsWord() {
		args = args[:len(args)-1]
	}
	return len(args.Words())
}

func startsWithDash(word string) bool { return strings.HasPrefix(word, "-") }

// wouldTake reports whether the last flag of some words would take one more word that is no flag.
func (g Grammar) wouldTake(words []string, next string) bool {
	if startsWithDash(next) {
		return false
	}
	args := g.Parse(append(slices.Clone(words), next))
	last := args[len(args)-1]
	return !last.IsWord() && last.Flag != End
}
