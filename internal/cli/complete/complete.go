// Package complete answers a shell that asks what a word could be. The scripts in shell/ know
// no flag: they pass on the words, and the program answers from the flags that it really has.
package complete

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"ompkit/internal/machine/local"
	"ompkit/internal/sys/printable"
)

// Subcommand is the hidden first argument of such a question. The last is the word to complete.
const Subcommand = "__complete"

// Candidate is a word, and what to show beside it.
type Candidate struct{ Value, Detail string }

// Source knows what a flag's value or an operand can be. The zero one knows nothing.
type Source struct {
	List  func(m *local.Machine, typed string) []Candidate
	Files bool // If no candidate fits, the shell is to offer file names.
	// IsList says that the value may be several words with commas between them.
	IsList bool
}

// Several returns the source for a list of such words.
func (s Source) Several() Source {
	s.IsList = true
	return s
}

// Question is a word to complete, in its command line.
type Question struct {
	Before []string
	Typed  string

	Flags    *pflag.FlagSet
	Values   map[string]Source
	Operands Source
	Open     func() (*local.Machine, error)
}

// Answer prints "files" or "words", and then a line for each candidate: its value, a tab and its detail.
func (q Question) Answer(out io.Writer) error {
	source, prefix := q.source()
	if source.IsList {
		prefix = q.Typed[:max(len(prefix), strings.LastIndex(q.Typed, ",")+1)]
	}
	var candidates []Candidate
	if source.List != nil {
		m, err := q.Open()
		if err != nil {
			return err
		}
		candidates = fitting(source.List(m, q.Typed[len(prefix):]), q.Typed[len(prefix):])
	}
	if source.Files && candidates == nil {
		fmt.Fprintln(out, "files")
	} else {
		fmt.Fprintln(out, "words")
	}
	for _, candidate := range candidates {
		const maxDetail = 72
		fmt.Fprintf(out, "%s%s\t%s\n", prefix, candidate.Value, printable.Clip(candidate.Detail, maxDetail))
	}
	return nil
}

// source returns what the word is one of, and the part of it that is a flag's name.
func (q Question) source() (source Source, prefix string) {
	if slices.Contains(q.Before, "--") {
		return Files, ""
	}
	var last string
	if len(q.Before) > 0 {
		last = q.Before[len(q.Before)-1]
	}
	name, _, joined := strings.Cut(q.Typed, "=")
	switch {
	case q.valued(last) != nil:
		return q.Values[q.valued(last).Name], ""
	case joined && q.valued(name) != nil:
		return q.Values[q.valued(name).Name], name + "="
	case strings.HasPrefix(q.Typed, "-"):
		return Source{List: q.flags}, ""
	}
	return q.Operands, ""
}

// valued returns the flag that a word is, if that takes a value.
func (q Question) valued(word string) (found *pflag.Flag) {
	q.Flags.VisitAll(func(flag *pflag.Flag) {
		if flag.NoOptDefVal == "" && (word == "--"+flag.Name || flag.Shorthand != "" && word == "-"+flag.Shorthand) {
			found = flag
		}
	})
	return found
}

func (q Question) flags(*local.Machine, string) (all []Candidate) {
	q.Flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		firstLine, _, _ := strings.Cut(flag.Usage, "\n")
		all = append(all, Candidate{"--" + flag.Name, strings.TrimSuffix(firstLine, ",")})
	})
	return all
}

// fitting returns the first candidates that go on from what is typed, each once. A shell
// inserts what they all begin with, so a later one is added if it begins otherwise.
func fitting(all []Candidate, typed string) (fit []Candidate) {
	const readable = 60
	seen := map[string]bool{"": true}
	shared := ""
	for _, candidate := range all {
		value := candidate.Value
		fits := strings.HasPrefix(value, typed) && !seen[value] && value == printable.Text(value)
		isOneTooMany := len(fit) >= readable && strings.HasPrefix(value, shared)
		if !fits || isOneTooMany {
			continue
		}
		if fit == nil {
			shared = value
		}
		for !strings.HasPrefix(value, shared) {
			shared = shared[:len(shared)-1]
		}
		fit = append(fit, candidate)
		seen[value] = true
	}
	return fit
}
