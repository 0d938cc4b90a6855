package engine

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ompkit/internal/sys/exit"
)

const (
	// MaxPrompt is the most that any engine takes, which is on stdin.
	MaxPrompt = 1 << 20
	// Linux limits one argument to 128 KiB.
	maxArgument = 120 << 10
)

// Task is what a session is to start with: a skill, a prompt, or neither.
type Task struct {
	Skill, Prompt string
	Headless      bool
}

// Invocation is how a task reaches an engine.
type Invocation struct {
	Subcommand []string // ahead of all other arguments
	Args       []string
	Stdin      string
}

var skillName = regexp.MustCompile(`^[A-Za-z0-9][\w.:-]*$`)

// Give returns how to give the engine a task, after some arguments of the user's own.
func (e *Engine) Give(task Task, own []string) (Invocation, error) {
	text, call := e.escape(task.Prompt), Invocation{Args: own}
	if task.Skill != "" {
		text = e.skill(task.Skill)
	}
	if task.Headless {
		call.Subcommand, call.Args = e.subcommand, slices.Concat(e.headless, own)
	}
	limit, onStdin := maxArgument, task.Headless && e.readsStdin != nil
	if onStdin {
		limit = MaxPrompt
	}
	switch {
	case task.Skill != "" && !skillName.MatchString(task.Skill):
		return call, exit.Errorf(exit.Usage, "%q is not the name of a skill", task.Skill).Hint("give the bare name, with no / or $")
	case text != "" && strings.TrimSpace(text) == "":
		return call, exit.Errorf(exit.Usage, "the prompt is blank")
	case text == "" && task.Headless:
		return call, exit.Errorf(exit.Usage, "a headless launch needs something to do").Hint("give --prompt, --skill or a workflow with a prompt")
	case text == "":
		return call, nil
	case slices.Contains(own, "--"):
		return call, exit.Errorf(exit.Usage, "the agent's arguments have a -- of their own, which would make two prompts")
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return call, exit.Errorf(exit.Usage, "the prompt is not UTF-8 text")
	case len(text) > limit:
		return call, exit.Errorf(exit.Usage, "the prompt is longer than the %d KiB that %s can be given this way", limit>>10, e.Name).
			Hint("put it in a file and name that in the prompt; headless, all but cursor take %d MiB", MaxPrompt>>20)
	case onStdin:
		call.Args, call.Stdin = slices.Concat(call.Args, e.readsStdin), text
	case e.promptFirst:
		call.Args = slices.Concat([]string{text}, call.Args)
	default:
		call.Args = slices.Concat(call.Args, []string{"--", text})
	}
	return call, nil
}

// escapeWithSpace is for an agent that takes a prompt for a command only if its very first character says so.
func escapeWithSpace(prompt string) string {
	if prompt == "-" || prompt != "" && strings.ContainsRune("/!@", rune(prompt[0])) {
		return " " + prompt
	}
	return prompt
}

var likeSubcommand = regexp.MustCompile(`^[a-z][a-z-]*$`)

// escapeTrimmed is for an agent that trims a prompt first, and that runs a subcommand even after "--".
func escapeTrimmed(prompt string) string {
	trimmed := strings.TrimLeftFunc(prompt, func(r rune) bool { return !unicode.IsGraphic(r) || unicode.IsSpace(r) })
	switch {
	case strings.HasPrefix(trimmed, "/") || strings.HasPrefix(trimmed, "!"):
		return `\` + trimmed
	case likeSubcommand.MatchString(prompt):
		return prompt + " "
	}
	return prompt
}

// escapeForPi also keeps a prompt from being a flag or a file, which no "--" can do there.
func escapeForPi(prompt string) string {
	if strings.HasPrefix(prompt, "-") || strings.HasPrefix(prompt, "@") {
		return " " + prompt
	}
	return escapeTrimmed(prompt)
}
