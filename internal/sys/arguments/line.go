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
		// The run's first words go ahead of all the flags instead.
		end := slices.IndexFunc(run, startsWithDash)
		if end < 0 {
			end = len(run)
		}
		words = slices.Concat(run[:end], words, run[end:])
	}
	return words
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
