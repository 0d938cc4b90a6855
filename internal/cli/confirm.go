package cli

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// Confirm asks a question on a terminal, and reports whether the answer is yes. What was typed ahead is no answer.
func Confirm(terminal *os.File, question string) bool {
	// Setting the modes that it has already is the portable way to discard a terminal's input.
	if modes, err := unix.IoctlGetTermios(int(terminal.Fd()), getModes); err == nil {
		_ = unix.IoctlSetTermios(int(terminal.Fd()), setModesAndFlush, modes)
	}
	fmt.Fprintf(terminal, "%s [y/N] ", question)
	answer, _ := bufio.NewReader(terminal).ReadString('\n')
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
