package split

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/hbollon/go-edlib"

	"ompkit/internal/cli/vscode"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
)

// refuseTypos keeps a word that was meant for code from being sent to a model as a prompt.
func (l *Line) refuseTypos() error {
	ownFlags := slices.Concat(l.ownFlags(), resumeFlags)
	for _, arg := range l.args {
		if arg.IsWord() || arg.Flag == arguments.End || l.own.Knows(arg.Flag) || l.anyAgent.Knows(arg.Flag) {
			continue
		}
		if meant := nearest(arg.Flag, ownFlags); meant != "" {
			return exit.Errorf(exit.Usage, "unknown flag %s", arg.Flag).Hint("did you mean %s?", meant)
		}
	}

	first := l.args.FirstWord()
	if first < 0 || l.Subcommand != "" {
		return nil
	}
	word := l.args[first].Value
	ahead := l.args[:first]
	if ahead.Has("--new") || ahead.Has(resumeFlags...) || !isBareWord(word) {
		return nil
	}
	// Behind a flag of the agent's, a word is more likely to be a prompt or that flag's value.
	meant := nearest(word, append(l.table.SubcommandNames(), Help))
	if meant == "" && len(ahead.Without(ownFlags...)) > 0 {
		return nil
	}
	failure := exit.Errorf(exit.Usage, "unknown command %q", word)
	if meant == "" {
		meant = nearest("--"+word, ownFlags)
	}
	switch {
	case meant != "":
		failure = failure.Hint("did you mean code %s?", meant)
	case likeID.MatchString(word):
		failure = failure.Hint("did you mean code resume %s?", printable.Shell(word))
	case vscode.Wants(l.args):
		failure = failure.Hint("it looks meant for VS Code, but there is no other code on PATH")
	default:
		failure = failure.Hint("to look for a session: code history %s", printable.Shell(word))
	}
	return failure.Hint("to send a prompt, put several words in quotes, or write: code -- %s", printable.Shell(word))
}

var likeID = regexp.MustCompile(`^(\w+:)?[[:xdigit:]-]{4,}$|\.jsonl$`)

// isBareWord reports whether an argument is one word. A skill to call, a file to attach
// and a sentence in a script that has no spaces are all prompts.
func isBareWord(argument string) bool {
	inSentence := func(r rune) bool {
		return unicode.IsSpace(r) || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
	}
	callsOrAttaches := strings.IndexAny(argument, "/$@") == 0
	return !callsOrAttaches && !strings.ContainsFunc(argument, inSentence)
}

// nearest returns the name of which typed is a near miss, or "". Dashes and letter case
// do not count, and the longer a name is, the more slips it allows.
func nearest(typed string, names []string) (found string) {
	const shortest, oneSlip, twoSlips = 2, 4, 7
	fold := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, "-", "")) }
	typed = fold(typed)
	best := 0
	for _, name := range names {
		folded, allowed := fold(name), 0
		switch {
		case len(folded) < shortest || len(typed) > 2*len(folded):
			continue
		case len(folded) >= twoSlips:
			allowed = 2
		case len(folded) >= oneSlip || strings.HasPrefix(name, "--") && len(folded) > shortest:
			allowed = 1
		}
		distance := edlib.OSADamerauLevenshteinDistance(typed, folded)
		cutShort := len(typed) > shortest && strings.HasPrefix(folded, typed)
		if (distance <= allowed || cutShort) && (found == "" || distance < best) {
			found, best = name, distance
		}
	}
	return found
}
