package cli

import (
	"fmt"
	"slices"
	"strings"
)

// printHelp prints the page of the command that is being run, together with the subcommands that share it.
func (p *Program) printHelp() {
	page := p.helpPage
	var synopsis []string
	if page.Name == "" || page.Subcommands == nil { // The line of a group of subcommands is for its parent's page.
		synopsis = page.Synopsis
	}
	flags := page.Flags
	for _, sub := range page.Subcommands {
		synopsis = slices.Concat(synopsis, sub.Synopsis)
		if sub.About == "" {
			flags = slices.Concat(flags, sub.flagsUnderItsName())
		}
	}
	flags = slices.Concat(flags, p.commonFlags())

	fmt.Fprintf(p.Out, "Usage: %s\n\n%s\n", strings.Join(synopsis, "\n       "), page.About)
	p.printFlags(flags)
	if page.Notes != "" {
		fmt.Fprintf(p.Out, "\n%s\n", page.Notes)
	}
	fmt.Fprintf(p.Out, "\nExamples:\n  %s\n", strings.Join(page.Examples, "\n  "))
}

// flagsUnderItsName returns a subcommand's flags as its parent's help lists them.
func (c *Command) flagsUnderItsName() []Flag {
	flags := slices.Clone(c.Flags)
	for i := range flags {
		flags[i].Heading = "Flags of " + c.Name + ":"
	}
	return flags
}

// printFlags lists the flags by heading, with their help in one column.
func (p *Program) printFlags(flags []Flag) {
	width := 0
	headings := []string{""}
	for _, flag := range flags {
		width = max(width, len(flag.spelling()))
		if !slices.Contains(headings, flag.Heading) {
			headings = append(headings, flag.Heading)
		}
	}
	for _, heading := range headings {
		fmt.Fprintln(p.Out)
		if heading != "" {
			fmt.Fprintln(p.Out, heading)
		}
		for _, flag := range flags {
			if flag.Heading != heading {
				continue
			}
			label := flag.spelling()
			for line := range strings.SplitSeq(flag.Help, "\n") {
				fmt.Fprintf(p.Out, "  %-*s  %s\n", width, label, line)
				label = ""
			}
		}
	}
}

// spelling returns the flag as the help shows it, such as "-n, --limit N".
func (f Flag) spelling() string {
	short := "    "
	if f.Short != "" {
		short = "-" + f.Short + ", "
	}
	return short + strings.TrimSpace("--"+f.Name+" "+f.Value)
}
