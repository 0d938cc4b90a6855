// Package engine knows how to give each agent a task from the command line, and how to learn the ID of the session that comes of it.
package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/exit"
)

// Engine is an agent that can be launched with a prompt.
type Engine struct {
	Name string
	// IDFlag, if there is one, has the agent take an ID of ours for a new session.
	IDFlag string

	// choosers are the flags and subcommands with which the agent opens an existing session.
	choosers []string
	// promptFirst says that the agent has no "--", so a prompt goes ahead of any flag that might take it.
	promptFirst bool

	skill      func(name string) string
	escape     func(prompt string) string // so that it is no command
	subcommand []string                   // for a headless run
	headless   []string
	readsStdin []string // the arguments with which a headless run takes its prompt from there, or nil if it cannot

	// The type of the line of headless output that has the ID, and its key.
	idType, idKey string
}

// The engines' names.
const (
	Claude = "claude"
	OMP    = "omp"
	Codex  = "codex"
	Pi     = "pi"
	Cursor = "cursor"
)

// All are the engines.
var All = []*Engine{
	{
		// OMP expands the first form only when it is typed, but its model can always read the second.
		Name: OMP, skill: func(name string) string { return "/skill:" + name + " (read skill://" + name + " and follow it)" }, escape: escapeWithSpace,
		choosers: []string{"--resume", "-r", "--session", "--continue", "-c", "--fork"},
		headless: []string{"--mode", "json", "-p"}, readsStdin: []string{},
		idType: "session", idKey: "id",
	},
	{
		Name: Claude, IDFlag: "--session-id", skill: slash, escape: escapeTrimmed,
		choosers: []string{"--resume"},
		headless: []string{"-p", "--output-format", "stream-json", "--verbose"}, readsStdin: []string{},
		idType: "system", idKey: "session_id",
	},
	{
		Name: Codex, skill: func(name string) string { return "$" + name }, escape: escapeWithSpace,
		choosers:   []string{"resume", "fork"},
		subcommand: []string{"exec"}, headless: []string{"--json", "--skip-git-repo-check"}, readsStdin: []string{"--", "-"},
		idType: "thread.started", idKey: "thread_id",
	},
	{
		Name: Pi, skill: func(name string) string { return "/skill:" + name }, escape: escapeForPi, promptFirst: true,
		headless: []string{"--mode", "json", "--print"}, readsStdin: []string{},
		idType: "session", idKey: "id",
	},
	{
		// Without --trust it waits for an answer in a directory that is new to it.
		Name: Cursor, skill: slash, escape: escapeTrimmed,
		choosers: []string{"--resume", "--continue", "resume", "ls"},
		headless: []string{"-p", "--output-format", "stream-json", "--trust"},
		idType:   "system", idKey: "session_id",
	},
}

func slash(name string) string { return "/" + name }

// Named returns an engine, or nil.
func Named(name string) *Engine {
	if i := slices.IndexFunc(All, func(e *Engine) bool { return e.Name == name }); i >= 0 {
		return All[i]
	}
	return nil
}

// Names returns those of All.
func Names() (names []string) {
	for _, e := range All {
		names = append(names, e.Name)
	}
	return names
}

// RefuseChoosers returns an error if the user's arguments would have a new session be an old one, past every check.
func (e *Engine) RefuseChoosers(args arguments.Args) error {
	for _, arg := range args {
		if given := cmp.Or(arg.Flag, arg.Value); slices.Contains(e.choosers, given) {
			return exit.Errorf(exit.Usage, "%s would have %s choose a session instead of starting one", given, e.Name).
				Hint("code --resume REF resumes one, and code history lists them")
		}
	}
	return nil
}

// SessionID returns the ID that the start of a headless run's output gives, or "".
func (e *Engine) SessionID(output string) string {
	for line := range strings.Lines(output) {
		line = line[max(strings.IndexByte(line, '{'), 0):] // stderr may have left its line unfinished
		if gjson.Valid(line) && gjson.Get(line, "type").Str == e.idType {
			return gjson.Get(line, e.idKey).Str
		}
	}
	return ""
}
