package picker

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"

	fzf "github.com/junegunn/fzf/src"

	"ompkit/internal/sys/exit"
	"ompkit/internal/ui/screen"
)

// Subcommand is the hidden first argument with which the binary must call Main.
//
// fzf gets a process of its own because it can close stdin, keeps signals to
// itself, and leaves behind a reader that would steal the agent's first key.
const Subcommand = "__fzf"

// Main runs fzf, which reads its items from stdin.
func Main(args []string) error {
	// The user's defaults are left out, since a --select-1 among them would launch unasked.
	options, err := fzf.ParseOptions(false, args)
	if err != nil {
		return err
	}
	status, err := fzf.Run(options)
	if err != nil {
		return err
	}
	return exit.Quietly(exit.Status(status))
}

// answer is how one run of fzf ended.
type answer struct {
	action Action
	query  string
	// index is that of the focused row, or -1 if no row matched.
	index int
}

// runFzf shows a list until a key closes it.
func runFzf(on *screen.Screen, options []string, items io.Reader) (answer, error) {
	var output bytes.Buffer
	child := fzfCommand(on.Context(), options, items)
	child.Stdout = &output
	status, err := relay(child, on)
	if err != nil {
		return answer{}, fmt.Errorf("cannot start the picker: %w", err)
	}
	answered := status == fzf.ExitOk || (status == fzf.ExitNoMatch && output.Len() > 0)
	if !answered {
		return answer{}, exit.Quietly(status)
	}
	return parseAnswer(output.String()), nil
}

// position returns where an item stands among the results of a query, from 1, or 0 if it is not one of them.
func position(query string, item itemMaker, index int) int {
	switch {
	case query == "" || index < 0:
		return index + 1
	case !matches(query, item, index):
		return 0
	}
	return countMatches(query, item.reader(0, index)) + 1
}

// matches reports whether a query finds the item at an index.
func matches(query string, item itemMaker, index int) bool {
	return query == "" || countMatches(query, item.reader(index, index+1)) > 0
}

// countMatches asks fzf itself, so that the count agrees with what the list shows.
func countMatches(query string, items io.Reader) int {
	options := append(matchingOptions(), "--print0", "--filter="+query)
	// The error is ignored because fzf fails when nothing matches.
	output, _ := fzfCommand(context.Background(), options, items).Output()
	return bytes.Count(output, []byte(itemEnd))
}

func fzfCommand(ctx context.Context, options []string, items io.Reader) *exec.Cmd {
	self, err := os.Executable()
	child := exec.CommandContext(ctx, self, append([]string{Subcommand}, options...)...)
	child.Err = err // Starting the child reports it.
	child.Stdin = items
	child.Stderr = os.Stderr
	// fzf's own wait for the rest of an escape sequence makes Esc feel slow.
	child.Env = append([]string{"ESCDELAY=25"}, os.Environ()...)
	return child
}

// parseAnswer reads the query, the actions and then the row, if any matched.
// An Enter on no match leaves its action behind, so only the last one counts.
func parseAnswer(output string) answer {
	fields := strings.Split(strings.TrimSuffix(output, itemEnd), itemEnd)
	result := answer{query: fields[0], index: -1}
	for _, field := range fields[1:] {
		index, err := strconv.Atoi(field)
		if err == nil {
			result.index = index
		} else {
			result.action = Action(field)
		}
	}
	return result
}
