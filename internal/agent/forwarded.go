package agent

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"ompkit/internal/adapter"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
)

// Grammar returns the adapter's grammar, in which the flags of its dials take a value even if it does not list them.
func (p Plain) Grammar() arguments.Grammar {
	grammar := p.Spec.Arguments.Grammar
	grammar.Optional = slices.Concat(grammar.Optional, p.Spec.Dials.Model.Flags, p.Spec.Dials.Thinking.Flags)
	return grammar
}

// RefuseConflicts returns an error if a flag would have the agent open something other than the session.
func (p Plain) RefuseConflicts(args arguments.Args) error {
	return p.refuse(args, p.refusedOnResume())
}

func (p Plain) refusedOnResume() []string {
	return slices.Concat(p.Spec.Resume.Conflicts, p.Spec.Resume.OnlyNew)
}

func (p Plain) refuse(args arguments.Args, conflicts []string) error {
	grammar := p.Grammar()
	for _, arg := range args {
		for _, conflict := range conflicts {
			named := arg.Flag == conflict || (arg.IsWord() && arg.Value == conflict)
			if named || (!grammar.Knows(arg.Flag) && hasShortFlag(arg.Flag, conflict)) {
				return exit.Errorf(exit.Usage,
					"%s would make %s open another session or directory", conflict, p.Name()).
					Hint("leave it out")
			}
		}
	}
	return nil
}

// AsGiven returns the user's arguments as the agent is to get them.
func (p Plain) AsGiven(argv []string) []string { return p.words(p.Grammar().Parse(argv)) }

// withPromptFlag gives a sentence that is the first word as a prompt, for an agent that has a flag for that.
// Such an agent may take a word on its own for a subcommand or a directory.
func (p Plain) withPromptFlag(args arguments.Args) arguments.Args {
	first := args.FirstWord()
	takesWord := p.promptTemplate()[0] == adapter.PromptPlaceholder
	if first < 0 || takesWord || !strings.ContainsAny(args[first].Value, " \n") {
		return args
	}
	prompt := p.Grammar().Parse(p.promptArgs(p.escape(args[first].Value)))
	return slices.Concat(args[:first], prompt, args[first+1:])
}

// words returns the user's arguments as the agent is to get them. For an agent that has no "--", what stood behind
// one is given as prompts. They follow the last word, or else go first, since there no flag can take them.
func (p Plain) words(args arguments.Args) []string {
	if !p.Spec.Arguments.NoDoubleDash {
		return args.Words()
	}
	args = p.withPromptFlag(args)
	if !args.Has(arguments.End) {
		return args.Words()
	}
	var prompts []string
	for _, word := range args[len(args)-1].Raw[1:] {
		prompts = append(prompts, p.promptArgs(p.escape(word))...)
	}
	args = args.Without(arguments.End)
	at := len(args)
	for at > 0 && !args[at-1].IsWord() {
		at--
	}
	return slices.Concat(args[:at].Words(), prompts, args[at:].Words())
}

// hasShortFlag reports whether a word is a short flag with its value joined on, or two short flags that end in it.
func hasShortFlag(word, flag string) bool {
	if !arguments.IsShort(flag) {
		return false
	}
	endsPair := len(word) == len("-pc") && word[0] == '-' && word[2] == flag[1]
	return strings.HasPrefix(word, flag) || endsPair
}

// Attachment stands among the flags that take a path for a word such as @notes.md.
const Attachment = "@"

// AnchorPaths makes absolute the values of some flags, where they name a file here and the agent
// is to run elsewhere. It would otherwise take another file of the same name, or none.
func (r Request) AnchorPaths(args arguments.Args, flags []string) arguments.Args {
	if r.Dir == r.Env.Dir {
		return args
	}
	locate := func(value string) string {
		path := filepath.Join(r.Env.Dir, value)
		switch {
		case filepath.IsAbs(value):
			return value
		case value == "" || !files.Exists(path):
			return ""
		}
		return path
	}
	anchor := func(value string) string { return cmp.Or(arguments.LocatePaths(value, locate), value) }
	anchored := slices.Clone(args)
	for i, arg := range args {
		attached, isAttachment := strings.CutPrefix(arg.Value, Attachment)
		switch {
		case arg.IsWord() && isAttachment && slices.Contains(flags, Attachment):
			anchored[i].Raw = []string{Attachment + anchor(attached)}
		case !slices.Contains(flags, arg.Flag) || arg.Bare():
			continue
		case len(arg.Raw) == 1:
			anchored[i].Raw = []string{arg.Flag + "=" + anchor(arg.Value)}
		default:
			anchored[i].Raw = []string{arg.Flag}
			for _, value := range arg.Raw[1:] {
				anchored[i].Raw = append(anchored[i].Raw, anchor(value))
			}
		}
	}
	return anchored
}

// Forks reports whether the user's arguments have one of the flags in the adapter's resume.forks.
func (p Plain) Forks(argv []string) bool {
	return p.Grammar().Parse(argv).Has(p.Spec.Resume.Forks...)
}
