// Package vscode passes on to Visual Studio Code, whose command is also called code, what is meant for it.
package vscode

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"ompkit/internal/sys/child"
)

// triedVar holds a process ID, and the programs that this process has already run as. Another code on PATH may
// be another copy of ours, or a script that runs it, and the two would pass the arguments back and forth.
const triedVar = "OMPKIT_CODE_TRIED"

// Exec replaces this process with the next code on PATH. It returns nil if there is none.
func Exec(argv []string) error {
	tried := strings.Split(os.Getenv(triedVar), "\n")
	// VS Code's own terminals inherit the variable.
	if tried[0] != strconv.Itoa(os.Getpid()) && tried[0] != strconv.Itoa(os.Getppid()) {
		tried = tried[:1]
	}
	tried[0] = strconv.Itoa(os.Getpid())
	for path := range child.OnPath("code") {
		if slices.Contains(tried, path) {
			continue
		}
		if err := os.Setenv(triedVar, strings.Join(append(tried, path), "\n")); err != nil {
			return err
		}
		err := syscall.Exec(path, append([]string{path}, argv...), os.Environ())
		return fmt.Errorf("cannot start %s: %w", path, err)
	}
	return nil
}
