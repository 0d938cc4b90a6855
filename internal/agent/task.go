package agent

import (
	"cmp"
	"slices"

	"ompkit/internal/adapter"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/exit"
)

const (
	// MaxPrompt is the size in bytes of the longest prompt that any agent takes. One that long has to go on stdin.
	MaxPrompt = 1 << 20
	// maxArgument leaves room below the 128 KiB to which Linux limits one argument.
	maxArgument = 120 << 10
)

// Task is what a new session is to start with: a skill, a prompt, or neither.
type Task struct {
	Skill, Prompt string
	// File is one that the prompt is to end by naming, and that the agent is to read.
	File     string
	Headless bool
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
	forwarded := request.AnchorPaths(grammar.Parse(request.Args), p.Spec.Arguments.Paths)
	if err := p.refuseOldSession(forwarded); err != nil {
		return Start{}, err
	}
	if forwarded.Has(arguments.End) && request.Task.Prompt+request.Task.Skill != "" {
		const message = "the agent's arguments have a -- of their own, which would make two prompts"
		return Start{}, exit.Errorf(exit.Usage, message)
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

// launch returns the adapter's [launch], which is empty if the adapter has none.
func (p Plain) launch() *adapter.Launch {
	if p.Spec.Launch == nil {
		return &adapter.Launch{}
	}
	return p.Spec.Launch
}

// refuseOldSession returns an error if the user's arguments would have a new session be an old one, past every check.
func (p Plain) refuseOldSession(args arguments.Args) error {
	for _, arg := range args {
		given := cmp.Or(arg.Flag, arg.Value)
		if slices.Contains(p.launch().Conflicts, given) {
			return exit.Errorf(exit.Usage,
				"%s would have %s choose a session instead of starting one", given, p.Name()).
				Hint("code --resume REF resumes one, and code history lists them")
		}
	}
	return p.refuse(args, p.Spec.Resume.Conflicts)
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
	case len(text) > limit:
		return exit.Errorf(exit.Usage,
			"the prompt is longer than the %d KiB that %s can be given this way", limit>>10, p.Name()).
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
	start.Args = slices.Concat(p.attachArgs(task.File), start.Args) // Behind a flag, it could be taken for a value.
	prompt := p.promptArgs(text)
	if p.Spec.Arguments.NoDoubleDash {
		start.Args = slices.Concat(prompt, start.Args)
	} else {
		start.Args = slices.Concat(start.Args, prompt)
	}
	return nil
}
