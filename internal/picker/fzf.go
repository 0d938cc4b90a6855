package picker

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"

	fzf "github.com/junegunn/fzf/src"
	"github.com/junegunn/fzf/src/tui"

	"ompkit/internal/exit"
	"ompkit/internal/process"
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
	for key, paste := range map[tui.EventType]tui.EventType{tui.F11: tui.BracketedPasteBegin, tui.F12: tui.BracketedPasteEnd} {
		options.Keymap[paste.AsEvent()] = options.Keymap[key.AsEvent()]
		delete(options.Keymap, key.AsEvent())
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

func runFzf(options []string, items []byte) (answer, error) {
	self, err := os.Executable()
	if err != nil {
		return answer{}, fmt.Errorf("cannot start the picker: %w", err)
	}
	var output bytes.Buffer
	child := exec.Command(self, append([]string{Subcommand}, options...)...)
	child.Stdin, child.Stdout, child.Stderr = bytes.NewReader(items), &output, os.Stderr
	// fzf's own wait for the rest of an escape sequence makes Esc feel slow.
	child.Env = append([]string{"ESCDELAY=25"}, os.Environ()...)
	switch status, err := process.Supervise(child); {
	case err != nil:
		return answer{}, fmt.Errorf("cannot start the picker: %w", err)
	case status != fzf.ExitOk && (status != fzf.ExitNoMatch || output.Len() == 0):
		return answer{}, exit.Quietly(status)
	}
	return parseAnswer(output.String()), nil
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
