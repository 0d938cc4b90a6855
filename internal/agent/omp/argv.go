package omp

import (
	"regexp"
	"slices"
	"strings"

	"ompkit/internal/sys/arguments"
)

// grammar is the same in 17 and 18. It is here and not in the adapter because the shim reads no adapter.
var grammar = arguments.Grammar{
	Valued: strings.Fields(`--add-dir --api-key --append-system-prompt --approval-mode --config --cwd
		--export --extension -e --fork --hook --max-time --mode --model --models --plan-yolo-into --plugin-dir
		--prewalk-into --prompt-cache-key --provider --provider-session-id --service-tier --session-dir --skills
		--slow --smol --system-prompt --thinking --tools --trusted-extension`),
	Optional: strings.Fields(`--alias --plan --profile --resume -r --session`),
	Switches: strings.Fields(`--advisor --allow-home --auto-approve --continue --external-thinking
		--from-claude --from-codex --help --hide-thinking --no-extensions --no-lsp --no-prewalk --no-pty --no-rules
		--no-session --no-skills --no-title --no-tools --plan-yolo --prewalk --print -p --print-thoughts --version --yolo`),
}

var (
	// The subcommands that start no session; "launch" and "acp" do.
	utilities = strings.Fields(`agents auth-broker auth-gateway bench browser-relay cleanse collab commit
		completions __complete compress config dry-balance gallery gc git grep grievances help if-bench images img
		install join models plugin plugins ps q read render say search setup share shell ssh stats tiny-models token
		ttsr update usage worktree wt`)

	uuid = regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)
)

// ResumeFlags are the spellings of --resume.
var ResumeFlags = []string{"--resume", "-r", "--session"}

// Grammar returns OMP's, with any flags that the adapter adds.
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

// Reference is the session that a command line names.
type Reference struct {
	Value string
	Fork  bool
	Rest  arguments.Args // the command line without the reference
}

// IsPath reports whether OMP would open the value as a file.
func (r Reference) IsPath() bool {
	return strings.ContainsAny(r.Value, `/\`) || strings.HasSuffix(r.Value, ".jsonl")
}

// opensNoSession reports whether OMP would only print something, or run a utility.
func opensNoSession(args arguments.Args) bool {
	return startsWithUtility(args) || args.Has("--help", "-h", "--version", "-v")
}

// FindReference returns the session that OMP would open, if the arguments name one.
func FindReference(args arguments.Args) (Reference, bool) {
	if opensNoSession(args) {
		return Reference{}, false
	}
	rest := args.Without(ResumeFlags...).Without("--fork", "--continue", "-c")
	if value, _ := args.Last("--fork"); value != "" {
		return Reference{Value: value, Fork: true, Rest: rest}, true
	}
	if value, found := args.Last(ResumeFlags...); found {
		return Reference{Value: value, Rest: rest}, value != ""
	}
	return continuedByID(args)
}

// continuedByID finds the full UUID that turns --continue into --resume: the only
// message, or the word right after the flag. Anything shorter is a prompt.
func continuedByID(args arguments.Args) (Reference, bool) {
	flag := slices.IndexFunc(args, func(arg arguments.Arg) bool { return arg.Flag == "--continue" || arg.Flag == "-c" })
	if flag < 0 {
		return Reference{}, false
	}
	var messages []int
	for i, arg := range args {
		subcommand := len(messages) == 0 && (arg.Value == "launch" || arg.Value == "acp")
		if arg.Flag == "" && !subcommand && !strings.HasPrefix(arg.Value, "@") {
			messages = append(messages, i)
		}
	}
	at := flag + 1
	if len(messages) == 1 {
		at = messages[0]
	}
	if !slices.Contains(messages, at) || !uuid.MatchString(strings.TrimSpace(args[at].Value)) {
		return Reference{}, false
	}
	rest := slices.Concat(args[:at], args[at+1:]).Without("--continue", "-c")
	return Reference{Value: strings.TrimSpace(args[at].Value), Rest: rest}, true
}
