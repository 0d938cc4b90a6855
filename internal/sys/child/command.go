// Package child describes another program to run, finds it on PATH, and runs it.
package child

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/printable"
)

// Command is a program, where to run it, and how its environment differs from the caller's.
type Command struct {
	Argv  []string
	Dir   string
	Set   map[string]string
	Unset []string
	// Secrets are variables that hold a file's content. A command never has the content itself.
	Secrets map[string]string
	Overlay *Overlay
	// Attachment is a second such file, whose content is conversation and is never shown.
	Attachment *Overlay
	// Stdin is the input of a headless run.
	Stdin string
}

// String returns the command for a shell, with secrets masked. It removes
// variables even where they are not set, since it may be run somewhere else.
func (c Command) String() string {
	var words []string
	if c.Dir != "" {
		words = append(words, "cd", printable.Shell(c.Dir), "&&")
	}
	if len(c.Set)+len(c.Unset) > 0 {
		words = append(words, "env")
	}
	for _, name := range c.Unset {
		words = append(words, "-u", name)
	}
	set := c.maskedSet()
	for _, name := range slices.Sorted(maps.Keys(set)) {
		words = append(words, name+"="+printable.Shell(set[name]))
	}
	return strings.Join(append(words, printable.Shell(Mask(c.Argv)...)), " ")
}

// DryRun is the public form of a Command.
type DryRun struct {
	Argv []string `json:"argv"`
	// Env has only the variables that are set, and as null those that are removed.
	Env map[string]*string `json:"env"`
	Dir string             `json:"dir"`
	// Overlay is the content of the file that Argv names, which a dry run does not write.
	Overlay jsontext.Value `json:"overlay,omitzero"`
	Stdin   string         `json:"stdin,omitzero"`
}

// DryRun describes what Run would do in env, with secrets masked.
func (c Command) DryRun(env environ.Env) DryRun {
	changes := map[string]*string{}
	for _, name := range c.Unset {
		if _, inherited := env.Lookup(name); inherited {
			changes[name] = nil
		}
	}
	for name, value := range c.maskedSet() {
		changes[name] = &value
	}
	dry := DryRun{Argv: Mask(c.Argv), Env: changes, Dir: c.Dir, Stdin: c.Stdin}
	if c.Overlay != nil {
		dry.Overlay = c.Overlay.Content
	}
	return dry
}

const mask = "***"

func (c Command) maskedSet() map[string]string {
	set := map[string]string{}
	maps.Copy(set, c.Set)
	for name := range c.Secrets {
		set[name] = mask
	}
	return set
}

// Mask returns arguments that are fit to show.
func Mask(args []string) []string {
	const secretFlag = "--api-key"
	masked := slices.Clone(args)
	for i, arg := range args {
		if strings.HasPrefix(arg, secretFlag+"=") {
			masked[i] = secretFlag + "=" + mask
		} else if i > 0 && args[i-1] == secretFlag {
			masked[i] = mask
		}
	}
	return masked
}

// Environ returns the child's environment, given the caller's.
func (c Command) Environ(inherited []string) []string {
	set := map[string]string{}
	if c.Dir != "" {
		set["PWD"] = c.Dir
	}
	maps.Copy(set, c.Set)
	entries := slices.DeleteFunc(slices.Clone(inherited), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		_, replaced := set[name]
		return replaced || slices.Contains(c.Unset, name)
	})
	for name, value := range set {
		entries = append(entries, name+"="+value)
	}
	return entries
}
