package main

import (
	"slices"

	"ompkit/internal/cli"
	"ompkit/internal/cli/complete"
	"ompkit/shell"
)

const initUsage = `Usage: code init bash|zsh|fish

Prints the shell integration: the omp function, a key for the history, and
completions. The key is Alt-J, or OMPKIT_KEY in your shell's own notation.

  -h, --help             print this

Examples:
  eval "$(code init bash)"      # in ~/.bashrc
  eval "$(code init zsh)"       # in ~/.zshrc
  code init fish | source       # in ~/.config/fish/config.fish
`

func runInit(p *cli.Program, args []string) error {
	p.Operands = complete.Words(shell.Names...)
	if err := p.Parse(args, initUsage); err != nil {
		return err
	}
	if p.Flags.NArg() != 1 || !slices.Contains(shell.Names, p.Flags.Arg(0)) {
		return p.Usagef("init takes one of bash, zsh and fish")
	}
	_, err := p.Out.WriteString(shell.Init(p.Flags.Arg(0)))
	return err
}
