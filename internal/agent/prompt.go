package agent

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ompkit/internal/adapter"
	"ompkit/internal/sys/exit"
)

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
		return "", exit.Errorf(exit.Usage, "%q is not the name of a skill", task.Skill).
			Hint("give the bare name, with no / or $")
	case task.Skill != "":
		return strings.ReplaceAll(spec.Skill, adapter.SkillPlaceholder, task.Skill), nil
	case task.Prompt == "" && task.Headless:
		return "", exit.Errorf(exit.Usage, "a headless launch needs something to do").
			Hint("give --prompt, --skill or a workflow with a prompt")
	case task.Prompt != "" && strings.TrimSpace(task.Prompt) == "":
		return "", exit.Errorf(exit.Usage, "the prompt is blank")
	case !utf8.ValidString(task.Prompt) || strings.ContainsRune(task.Prompt, 0):
		return "", exit.Errorf(exit.Usage, "the prompt is not UTF-8 text")
	}
	if task.File == "" {
		return p.escape(task.Prompt), nil
	}
	mention := strings.ReplaceAll(cmp.Or(spec.Mention, adapter.PathPlaceholder), adapter.PathPlaceholder, task.File)
	return p.escape(task.Prompt + " " + mention), nil
}

// attachArgs returns the arguments that give the agent a file, if there is one and the agent has a way.
func (p Plain) attachArgs(file string) (args []string) {
	if file == "" {
		return nil
	}
	for _, arg := range p.launch().Attach {
		args = append(args, strings.ReplaceAll(arg, adapter.PathPlaceholder, file))
	}
	return args
}

// lacks returns the error for something that the agent cannot do because its adapter leaves out a key.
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
	template := p.promptTemplate()
	at := slices.Index(template, adapter.PromptPlaceholder)
	isOperand := at == 0 // No "--" or flag stands ahead of it.
	mayBeFlag := at > 0 && slices.Contains(p.Spec.Arguments.Optional, template[at-1])
	trimmed := strings.TrimLeftFunc(prompt, func(r rune) bool { return !unicode.IsGraphic(r) || unicode.IsSpace(r) })
	switch {
	case isOperand && startsWith(prompt, "-@"), mayBeFlag && startsWith(prompt, "-"):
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

// promptTemplate returns the adapter's launch.prompt. An agent without one takes a prompt as a word of its own.
func (p Plain) promptTemplate() []string {
	if template := p.launch().Prompt; template != nil {
		return template
	}
	return []string{adapter.PromptPlaceholder}
}

// promptArgs returns the arguments that give a prompt which has been escaped.
func (p Plain) promptArgs(text string) (args []string) {
	for _, arg := range p.promptTemplate() {
		args = append(args, strings.ReplaceAll(arg, adapter.PromptPlaceholder, text))
	}
	return args
}
