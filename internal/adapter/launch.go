package adapter

import (
	"cmp"
	"slices"
	"strings"
)

// Launch says how the agent starts a session with something to do.
type Launch struct {
	// IDFlag has the agent take an ID of ours for a new session.
	IDFlag string `toml:"id_flag"`
	// Conflicts are the flags and subcommands with which a new session would be an old one.
	Conflicts []string
	// Latest are the arguments that resume the newest session.
	// They are for an agent that does not tell which one it has started.
	Latest []string

	// Prompt are the arguments that give a prompt, with {prompt} in them.
	Prompt []string
	Escape Escape
	// Mention is how a prompt names a file, and Attach are the arguments that give one. Each has {path} in it.
	Mention string
	Attach  []string
	// Skill is the prompt that calls a skill, with {name} in it.
	Skill    string
	Headless *Headless
}

// Escape is how a prompt is kept from being run as one of the agent's commands.
type Escape string

// These are the ways to escape a prompt.
const (
	// WithSpace is for an agent that takes a prompt for a command only if its very first character says so.
	WithSpace Escape = "space"
	// WithBackslash is for an agent that trims a prompt first, and runs a lone word as a subcommand.
	WithBackslash Escape = "backslash"
)

// Headless says how the agent runs to its end with no terminal.
type Headless struct {
	// Subcommand goes ahead of all other arguments, and Args ahead of the user's.
	Subcommand, Args []string
	// Stdin says that the agent reads its prompt from there, given StdinArgs behind the user's arguments.
	Stdin     bool
	StdinArgs []string `toml:"stdin_args"`
	// ID is in the first JSON line of the output that matches.
	ID *Value
}

// These placeholders stand for the prompt in Launch.Prompt, the skill's name in Launch.Skill, and a file.
const (
	PromptPlaceholder = "{prompt}"
	SkillPlaceholder  = "{name}"
	PathPlaceholder   = "{path}"
)

func (l *Launch) check() *fault {
	if l == nil {
		return nil
	}
	onlyPrompt := func(arg string) bool {
		return !placeholder.MatchString(strings.ReplaceAll(arg, PromptPlaceholder, ""))
	}
	hasPrompt := strings.Contains(strings.Join(l.Prompt, " "), PromptPlaceholder)
	takesPrompt := l.Prompt != nil || (l.Headless != nil && l.Headless.Stdin)
	return cmp.Or(
		require(l.IDFlag == "" || flag.MatchString(l.IDFlag), "launch.id_flag", "is not a flag"),
		require(l.Prompt == nil || hasPrompt, "launch.prompt", "must give the prompt with {prompt}"),
		every(l.Prompt, onlyPrompt, "launch.prompt", "has a placeholder other than {prompt}"),
		require(slices.Contains([]Escape{"", WithSpace, WithBackslash}, l.Escape),
			"launch.escape", "must be space or backslash"),
		require(l.Skill == "" || strings.Contains(l.Skill, SkillPlaceholder),
			"launch.skill", "must name the skill with {name}"),
		require(l.Skill == "" || takesPrompt, "launch.skill", "needs launch.prompt"),
		require(l.Escape == "" || takesPrompt, "launch.escape", "needs launch.prompt"),
		require(l.Headless == nil || takesPrompt, "launch.headless", "needs launch.prompt, or stdin = true"),
		require(l.Mention == "" || strings.Contains(l.Mention, PathPlaceholder), "launch.mention", "must have {path}"),
		require(l.Attach == nil || strings.Contains(strings.Join(l.Attach, " "), PathPlaceholder),
			"launch.attach", "must have {path}"),
		l.Headless.check(),
	)
}

func (h *Headless) check() *fault {
	if h == nil {
		return nil
	}
	return cmp.Or(
		require(h.StdinArgs == nil || h.Stdin, "launch.headless.stdin_args", "needs stdin = true"),
		h.ID.check("launch.headless.id"),
	)
}
