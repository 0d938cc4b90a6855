package agent

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"ompkit/internal/adapter"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/exit"
)

const (
	// MaxPrompt is the most that any agent takes, which is on stdin.
	MaxPrompt = 1 << 20
	// maxArgument leaves room below the 128 KiB to which Linux limits one argument.
	maxArgument = 120 << 10
)

// Task is what a new session is to start with: a skill, a prompt, or neither.
type Task struct {
	Skill, Prompt string
	Headless      bool
}

// Start is the part of a new session's command that follows from the adapter's [launch].
type Start struct {
	// Subcommand goes ahead of all other arguments. Args go last, and include the user's own.
	Subcommand, Args []string
	Stdin            string
	NewID            string
}

// StartArgs returns how the agent gets a new session's ID, the user's arguments and the task.
func (p Plain) StartArgs(request Request, grammar arguments.Grammar) (Start, error) {
	spec := p.launch()
	forwarded := grammar.Parse(request.Args)
	if err := p.refuseOldSession(forwarded); err != nil {
		return Start{}, err
	}
	start := Start{Args: p.words(forwarded)}
	if err := p.giveTask(&start, request.Task); err != nil {
		return Start{}, err
	}
	if spec.IDFlag == "" {
		return start, nil
	}
	if id, given := forwarded.Last(spec.IDFlag); given {
		start.NewID = id
	} else if request.ID != "" {
		start.NewID = request.ID
		start.Args = append([]string{spec.IDFlag, request.ID}, start.Args...)
	}
	return start, nil
}

func (p Plain) launch() *adapter.Launch {
	if p.Spec.Launch == nil {
		return &adapter.Launch{}
	}
	return p.Spec.Launch
}

// refuseOldSession returns an error if the user's arguments would have a new session be an old one, past every check.
func (p Plain) refuseOldSession(args arguments.Args) error {
	for _, arg := range args {
		if given := cmp.Or(arg.Flag, arg.Value); slices.Contains(p.launch().Conflicts, given) {
			return exit.Errorf(exit.Usage, "%s would have %s choose a session instead of starting one", given, p.Name()).
				Hint("code --resume REF resumes one, and code history lists them")
		}
	}
	return p.RefuseConflicts(args)
}

// giveTask adds a task to the user's arguments, which are all that start has so far.
func (p Plain) giveTask(start *Start, task Task) error {
	spec := p.launch()
	text, err := p.taskText(task)
	if err != nil || text == "" {
		return err
	}
	onStdin := task.Headless && spec.Headless.Stdin
	limit := maxArgument
	if onStdin {
		limit = MaxPrompt
	}
	switch {
	case spec.Prompt == nil && !onStdin:
		return p.lacks("be given a prompt", "launch.prompt")
	case slices.Contains(start.Args, arguments.End):
		return exit.Errorf(exit.Usage, "the agent's arguments have a -- of their own, which would make two prompts")
	case len(text) > limit:
		return exit.Errorf(exit.Usage, "the prompt is longer than the %d KiB that %s can be given this way", limit>>10, p.Name()).
			Hint("put it in a file and name that in the prompt; most agents take %d MiB when headless", MaxPrompt>>20)
	}

	if task.Headless {
		start.Subcommand = spec.Headless.Subcommand
		start.Args = slices.Concat(spec.Headless.Args, start.Args)
	}
	if onStdin {
		start.Args = append(start.Args, spec.Headless.StdinArgs...)
		start.Stdin = text
		return nil
	}
	var prompt []string
	for _, arg := range spec.Prompt {
		prompt = append(prompt, strings.ReplaceAll(arg, adapter.PromptPlaceholder, text))
	}
	if p.Spec.Arguments.NoDoubleDash {
		start.Args = slices.Concat(prompt, start.Args)
	} else {
		start.Args = slices.Concat(start.Args, prompt)
	}
	return nil
}

var skillName = regexp.MustCompile(`^[A-Za-z0-9][\w.:-]*$`)

// taskText returns the first message that a task comes to, or "" if there is none.
func (p Plain) taskText(task Task) (string, error) {
	spec := p.launch()
	switch {
	case task.Headless && spec.Headless == nil:
		return "", p.lacks("run headless", "launch.headless")
	case task.Skill != "" && spec.Skill == "":
		return "", p.lacks("be given a skill", "launch.skill")
	case task.Skill != "" && !skillName.MatchString(task.Skill):
		return "", exit.Errorf(exit.Usage, "%q is not the name of a skill", task.Skill).Hint("give the bare name, with no / or $")
	case task.Skill != "":
		return strings.ReplaceAll(spec.Skill, adapter.SkillPlaceholder, task.Skill), nil
	case task.Prompt == "" && task.Headless:
		return "", exit.Errorf(exit.Usage, "a headless launch needs something to do").Hint("give --prompt, --skill or a workflow with a prompt")
	case task.Prompt != "" && strings.TrimSpace(task.Prompt) == "":
		return "", exit.Errorf(exit.Usage, "the prompt is blank")
	case !utf8.ValidString(task.Prompt) || strings.ContainsRune(task.Prompt, 0):
		return "", exit.Errorf(exit.Usage, "the prompt is not UTF-8 text")
	}
	return p.escape(task.Prompt), nil
}

func (p Plain) lacks(ability, key string) error {
	return exit.Errorf(exit.Usage, "%s cannot %s, as its adapter has no %s", p.Name(), ability, key)
}

var likeSubcommand = regexp.MustCompile(`^[a-z][a-z-]*$`)

// escape keeps a prompt from being taken for a command, a subcommand, a flag or a file.
func (p Plain) escape(prompt string) string {
	startsWith := func(text, characters string) bool {
		return text != "" && strings.ContainsRune(characters, rune(text[0]))
	}
	spec := p.launch()
	isOperand := slices.Index(spec.Prompt, adapter.PromptPlaceholder) == 0 // No "--" or flag stands ahead of it.
	trimmed := strings.TrimLeftFunc(prompt, func(r rune) bool { return !unicode.IsGraphic(r) || unicode.IsSpace(r) })
	switch {
	case isOperand && startsWith(prompt, "-@"):
		return " " + prompt
	case spec.Escape == adapter.WithSpace && (prompt == "-" || startsWith(prompt, "/!@")):
		return " " + prompt
	case spec.Escape == adapter.WithBackslash && startsWith(trimmed, "/!"):
		return `\` + trimmed
	case spec.Escape == adapter.WithBackslash && likeSubcommand.MatchString(prompt):
		return prompt + " "
	}
	return prompt
}

// HeadlessID returns the session's ID that the start of a headless run's output gives, or "".
func HeadlessID(a Agent, output string) string {
	wanted := a.Adapter().Launch.Headless.ID
	if wanted == nil {
		return ""
	}
	for line := range strings.Lines(output) {
		line = line[max(strings.IndexByte(line, '{'), 0):] // Stderr may have left its line unfinished.
		matches := gjson.Valid(line)
		for path, value := range wanted.Where {
			matches = matches && gjson.Get(line, path).Str == value
		}
		if id := gjson.Get(line, wanted.Path).Str; matches && id != "" {
			return id
		}
	}
	return ""
}
