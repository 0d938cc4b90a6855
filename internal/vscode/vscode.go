// Package vscode passes on to Visual Studio Code, whose command is also called code, what is meant for it.
package vscode

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"ompkit/internal/agent/omp"
	"ompkit/internal/files"
	"ompkit/internal/launch"
)

var (
	// These mean nothing to any agent.
	longFlags = strings.Fields(`--wait --diff --merge --add --remove --goto --new-window --reuse-window --locale --folder-uri
		--file-uri --user-data-dir --extensions-dir --list-extensions --show-versions --install-extension --uninstall-extension
		--update-extensions --enable-proposed-api --disable-extension --disable-extensions --disable-gpu --disable-workspace-trust
		--status --telemetry --sync --transient --add-mcp --locate-shell-integration-path --open-url`)
	// These do to Claude or Codex, so they count only ahead of a file.
	shortFlags = []string{"-w", "-d", "-m", "-a", "-g", "-n"}
)

// Wants reports whether a command line that has no subcommand or long flag of ours is VS Code's.
func Wants(args omp.Args) bool {
	if len(args) == 0 {
		return false
	}
	if first := args[0]; first.Flag == "" && (first.Value == "-" || files.Exists(first.Value)) {
		return true
	}
	for i, arg := range args {
		switch {
		case arg.Flag == "-r": // we both have it, so only what stands before it can tell
			return false
		case slices.Contains(longFlags, arg.Flag),
			slices.Contains(shortFlags, arg.Flag) && !args.Has("-r") && (i+1 == len(args) || looksLikeFile(args[i+1])):
			return true
		}
	}
	return false
}

// looksLikeFile also accepts FILE:LINE, and a file that is yet to be made.
func looksLikeFile(arg omp.Arg) bool {
	path, _, _ := strings.Cut(arg.Value, ":")
	return arg.Flag != "" || files.Exists(path) || strings.Contains(path, "/")
}

// triedVar holds a process ID, and the programs that this has already been. Another code on PATH may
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
	for path := range launch.OnPath("code") {
		if slices.Contains(tried, path) {
			continue
		}
		if err := os.Setenv(triedVar, strings.Join(append(tried, path), "\n")); err != nil {
			return err
		}
		return fmt.Errorf("cannot start %s: %w", path, syscall.Exec(path, append([]string{path}, argv...), os.Environ()))
	}
	return nil
}
