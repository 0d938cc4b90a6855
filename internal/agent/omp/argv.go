package omp

import (
	"slices"
	"strings"

	"ompkit/internal/sys/arguments"
)

// grammar has the flags of OMP from 17.2.15 to 18.3.4, in which none has changed its meaning.
// It is here and not in the adapter because the shim reads no adapter.
var grammar = arguments.Grammar{
	Valued: strings.Fields(`--add-dir --api-key --append-system-prompt --approval-mode --config --cwd
		--export --extension -e --fork --hook --max-time --mode --model --models --plan-yolo-into --plugin-dir
		--prewalk-into --prompt-cache-key --provider --provider-session-id --service-tier --session-dir --skills
		--slow --smol --system-prompt --system-prompt-template --thinking --tools --trusted-extension`),
	Optional: strings.Fields(`--alias --plan --profile --resume -r --session`),
	Switches: strings.Fields(`--advisor --allow-home --auto-approve --continue --external-thinking
		--from-claude --from-codex --help --hide-thinking --no-extensions --no-lsp --no-prewalk --no-pty --no-rules
		--no-session --no-skills --no-title --no-tools --no-ui --plan-yolo --prewalk --print -p --print-thoughts
		--version --yolo`),
}

// utilities are the subcommands that start no session, which is all but "launch" and "acp".
var utilities = strings.Fields(`agents auth-broker auth-gateway bench browser-relay cleanse clip collab commit
	completions __complete compress config dry-balance find gallery gc git grep grievances help if-bench images img
	install join login models play plugin plugins predict ps q read render say search setup share shell skill skills
	ssh stats stream tiny-models token toks ttsr update usage web-search worktree wt`)

// ResumeFlags are the spellings of --resume.
var ResumeFlags = []string{"--resume", "-r", "--session"}

// ContinueFlags are the spellings of --continue.
var ContinueFlags = []string{"--continue", "-c"}

// RootFlags are those that choose where OMP keeps a session.
var RootFlags = []string{"--profile", "--session-dir"}

// headlessFlags are those with which OMP shows no screen.
var headlessFlags = []string{"--print", "-p", "--mode"}

// Grammar returns OMP's grammar, with any flags that the adapter adds.
func (a Agent) Grammar() arguments.Grammar { return grammar.Overriding(a.Spec.Arguments.Grammar) }

// Parse reads arguments as OMP does.
func Parse(argv []string) arguments.Args { return grammar.Parse(argv) }

// Join returns the words of arguments from which some of OMP's own have been removed. Where that
// has left a flag next to a word that it would now take as its value, the flag moves behind the words.
func Join(args arguments.Args) []string {
	var words, moved []string
	for i, arg := range args {
		if arg.Flag == arguments.End {
			return slices.Concat(words, moved, arg.Raw)
		}
		if i+1 < len(args) && arg.Bare() && grammar.Takes(arg.Flag, args[i+1].Raw[0]) {
			moved = append(moved, arg.Flag)
		} else {
			words = append(words, arg.Raw...)
		}
	}
	return append(words, moved...)
}

// startsWithUtility reports whether OMP would take the first word for a subcommand that starts no session.
func startsWithUtility(args arguments.Args) bool {
	first := args.FirstWord()
	return first >= 0 && slices.Contains(utilities, args[first].Value)
}
