package main

import (
	"context"
	"fmt"
	"slices"

	"ompkit/internal/adapter"
	"ompkit/internal/adapter/jq"
	"ompkit/internal/cli"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/render"
)

// checkAdapter runs a document's examples, and prints a diff for each that fails.
func checkAdapter(p *cli.Program, path string) error {
	spec, err := adapter.Read(path)
	if err != nil {
		return err
	}
	program, err := jq.Compile(spec)
	if err != nil {
		return err
	}
	examples, err := program.Examples(context.Background())
	if err != nil {
		return err
	}
	failures := slices.DeleteFunc(slices.Clone(examples), jq.Example.Passes)
	for _, example := range failures {
		fmt.Fprintf(p.Out, "%s:%d: - expected, + given\n", printable.Text(path), example.Line)
		printDiff(p, example.Want, example.Got)
	}
	total := printable.Count(len(examples), "example")
	if len(failures) > 0 {
		return exit.Errorf(exit.Usage, "%s: %d of %s failed", path, len(failures), total)
	}
	_, err = fmt.Fprintf(p.Out, "%s: %s passed\n", printable.Text(path), total)
	return err
}

// printDiff compares one record's events by position, since they are few and their order counts.
func printDiff(p *cli.Program, want, got []string) {
	_, colour := cli.Screen()
	line := func(sign string, events []string, i int, style render.Style) {
		if i < len(events) {
			fmt.Fprintln(p.Out, style.PaintIf(colour, sign+printable.Text(events[i])))
		}
	}
	for i := range max(len(want), len(got)) {
		if i < min(len(want), len(got)) && want[i] == got[i] {
			line("  ", want, i, render.Plain)
			continue
		}
		line("- ", want, i, render.Red)
		line("+ ", got, i, render.Green)
	}
}
