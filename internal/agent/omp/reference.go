package omp

import (
	"regexp"
	"slices"
	"strings"

	"ompkit/internal/sys/arguments"
)

var uuid = regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)

// Reference is the session that a command line names.
type Reference struct {
	Value string
	Fork  bool
	// Rest is the command line without the reference.
	Rest arguments.Args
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
	rest := args.Without(ResumeFlags...).Without(ContinueFlags...).Without("--fork")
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
	flag := slices.IndexFunc(args, func(arg arguments.Arg) bool { return slices.Contains(ContinueFlags, arg.Flag) })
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
	rest := slices.Concat(args[:at], args[at+1:]).Without(ContinueFlags...)
	return Reference{Value: strings.TrimSpace(args[at].Value), Rest: rest}, true
}
