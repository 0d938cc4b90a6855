// Package shell holds the scripts that join the toolkit to bash, zsh and fish.
package shell

import "embed"

//go:embed *.bash *.zsh *.fish
var scripts embed.FS

// Names are the shells that there are scripts for.
var Names = []string{"bash", "zsh", "fish"}

// Completions returns a shell's completions for all four programs.
func Completions(shell string) string { return read("complete." + shell) }

// Init returns all of a shell's integration.
func Init(shell string) string { return read("init."+shell) + "\n" + Completions(shell) }

func read(name string) string {
	script, _ := scripts.ReadFile(name) // Every shell in Names has both scripts, so this cannot fail.
	return string(script)
}
