package omp

import (
	"regexp"
	"slices"
	"strings"
)

// OMP's grammar, the same in 17 and 18.
var (
	// These take the next word, even one with a dash.
	alwaysValued = strings.Fields(`--add-dir --api-key --append-system-prompt --approval-mode --config --cwd
		--export --extension -e --fork --hook --max-time --mode --model --models --plan-yolo-into --plugin-dir
		--prewalk-into --prompt-cache-key --provider --provider-session-id --service-tier --session-dir --skills
		--slow --smol --system-prompt --thinking --tools --trusted-extension`)
	// These take none. Any other long flag, and -r, takes the next word if it has no dash.
	neverValued = strings.Fields(`--advisor --allow-home --auto-approve --continue --external-thinking
		--from-claude --from-codex --help --hide-thinking --no-extensions --no-lsp --no-prewalk --no-pty --no-rules
		--no-session --no-skills --no-title --no-tools --plan-yolo --prewalk --print --print-thoughts --version --yolo`)
	// The subcommands that start no session; "launch" and "acp" do.
	utilities = strings.Fields(`agents auth-broker auth-gateway bench browser-relay cleanse collab commit
		completions __complete compress config dry-balance gallery gc git grep grievances help if-bench images img
		install join models plugin plugins ps q read render say search setup share shell ssh stats tiny-models token
		ttsr update usage worktree wt`)

	uuid = regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)
)

// ResumeFlags are the spellings of --resume.
var ResumeFlags = []string{"--resume", "-r", "--session"}

// Arg is a flag with its value, or a word on its own.
type Arg struct {
	Flag  string // "" for a word; "--" for that separator and everything after it
	Value string
	Raw   []string // as typed
}

// Bare reports whether arg is a flag that was given no value, not even an empty one.
func (arg Arg) Bare() bool { return slices.Equal(arg.Raw, []string{arg.Flag}) }

// Args is a command line as OMP reads it.
type Args []Arg

// Parse reads arguments by OMP's grammar. Switches are further flags that take no value.
func Parse(argv []string, switches ...string) Args {
	var args Args
	for len(argv) > 0 {
		arg, length := Arg{Flag: argv[0]}, 1
		switch word := argv[0]; {
		case word == "--":
			length = len(argv)
		case word == "-" || !strings.HasPrefix(word, "-"):
			arg = Arg{Value: word}
		case strings.HasPrefix(word, "--") && strings.Contains(word, "="):
			arg.Flag, arg.Value, _ = strings.Cut(word, "=")
		case len(argv) > 1 && !slices.Contains(switches, word) && takes(word, argv[1]):
			arg.Value, length = argv[1], 2
		}
		arg.Raw, argv = argv[:length], argv[length:]
		args = append(args, arg)
	}
	return args
}

func takes(flag, next string) bool {
	optional := flag == "-r" || strings.HasPrefix(flag, "--") && !slices.Contains(neverValued, flag)
	return slices.Contains(alwaysValued, flag) || optional && !strings.HasPrefix(next, "-")
}

// Last returns the value of the last of these flags, which is the one that OMP obeys.
func (args Args) Last(flags ...string) (value string, found bool) {
	for _, arg := range slices.Backward(args) {
		if slices.Contains(flags, arg.Flag) {
			return arg.Value, true
		}
	}
	return "", false
}

// Has reports whether any of these flags is present.
func (args Args) Has(flags ...string) bool {
	_, found := args.Last(flags...)
	return found
}

// Without returns the arguments other than these flags.
func (args Args) Without(flags ...string) Args {
	return slices.DeleteFunc(slices.Clone(args), func(arg Arg) bool { return slices.Contains(flags, arg.Flag) })
}

// Only returns the arguments that are these flags.
func (args Args) Only(flags ...string) Args {
	return slices.DeleteFunc(slices.Clone(args), func(arg Arg) bool { return !slices.Contains(flags, arg.Flag) })
}

func (args Args) flags() (flags []string) {
	for _, arg := range args {
		flags = append(flags, arg.Flag)
	}
	return flags
}

// Words returns the arguments as typed. Where a removal has left a flag next to
// a word that it would now take as its value, the flag moves behind the words.
func (args Args) Words() []string {
	var words, moved []string
	for i, arg := range args {
		if arg.Flag == "--" {
			return slices.Concat(words, moved, arg.Raw)
		}
		if i+1 < len(args) && arg.Bare() && takes(arg.Flag, args[i+1].Raw[0]) {
			moved = append(moved, arg.Flag)
		} else {
			words = append(words, arg.Raw...)
		}
	}
	return append(words, moved...)
}

// FirstWord returns the index of the first argument that is no flag, where a subcommand would be, or -1.
func (args Args) FirstWord() int {
	return slices.IndexFunc(args, func(arg Arg) bool { return arg.Flag == "" })
}

// startsWithUtility reports whether OMP would take the first word for a subcommand that starts no session.
func (args Args) startsWithUtility() bool {
	first := args.FirstWord()
	return first >= 0 && slices.Contains(utilities, args[first].Value)
}

// Reference is the session that a command line names.
type Reference struct {
	Value string
	Fork  bool
	Rest  Args // the command line without the reference
}

// IsPath reports whether OMP would open the value as a file.
func (r Reference) IsPath() bool {
	return strings.ContainsAny(r.Value, `/\`) || strings.HasSuffix(r.Value, ".jsonl")
}

// Reference returns the session that OMP would open, if the arguments name one.
func (args Args) Reference() (Reference, bool) {
	if args.startsWithUtility() || args.Has("--help", "-h", "--version", "-v") {
		return Reference{}, false
	}
	rest := args.Without(ResumeFlags...).Without("--fork", "--continue", "-c")
	if value, _ := args.Last("--fork"); value != "" {
		return Reference{Value: value, Fork: true, Rest: rest}, true
	}
	if value, found := args.Last(ResumeFlags...); found {
		return Reference{Value: value, Rest: rest}, value != ""
	}
	return args.continued()
}

// continued finds the full UUID that turns --continue into --resume: the only
// message, or the word right after the flag. Anything shorter is a prompt.
func (args Args) continued() (Reference, bool) {
	flag := slices.IndexFunc(args, func(arg Arg) bool { return arg.Flag == "--continue" || arg.Flag == "-c" })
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
