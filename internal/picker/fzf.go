package picker

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"

	fzf "github.com/junegunn/fzf/src"

	"ompkit/internal/exit"
)

// Subcommand is the hidden first argument with which the binary must call Main.
//
// fzf gets a process of its own because it can close stdin, keeps signals to
// itself, and leaves behind a reader that would steal the agent's first key.
const Subcommand = "__fzf"

// Main is fzf, reading items from stdin.
func Main(args []string) error {
	// Without the user's defaults, in which --select-1 would launch unasked.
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
	action   string
	query    string
	index    int // of the focused row, or -1
	position int // of that row among those that match, from 1
}

func runFzf(terminal *os.File, options []string, items [][]byte) (answer, error) {
	var output bytes.Buffer
	child := fzfCommand(options, items)
	child.Stdout = &output
	switch status, err := relay(child, terminal); {
	case err != nil:
		return answer{}, fmt.Errorf("cannot start the picker: %w", err)
	case status != fzf.ExitOk && (status != fzf.ExitNoMatch || output.Len() == 0):
		return answer{}, exit.Quietly(status)
	}
	return parseAnswer(output.String()), nil
}

// matches reports whether an item is among the results of a query. An Enter
// can overtake the search, and then chooses from the results of an older one.
//
// Unbinding Enter until the "result" event would say the same, but fzf can
// deadlock on that event when keys come quickly.
func matches(query string, item []byte) bool {
	return query == "" || fzfCommand(append(matching(), "--filter="+query), [][]byte{item}).Run() == nil
}

func fzfCommand(options []string, items [][]byte) *exec.Cmd {
	self, err := os.Executable()
	child := exec.Command(self, append([]string{Subcommand}, options...)...)
	child.Stdin, child.Stderr, child.Err = bytes.NewReader(bytes.Join(items, nil)), os.Stderr, err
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
		if index, err := strconv.Atoi(field); err == nil {
			result.index = index
			continue
		}
		action, position, _ := strings.Cut(field, " ")
		result.action = action
		result.position, _ = strconv.Atoi(position)
	}
	return result
}
