// Package testkit is what the scripts, the real-agent suite and the benchmark
// share: the built binaries, made-up sessions and a terminal.
package testkit

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

// Build compiles the binaries as users get them, and returns their directory.
// Under the race detector, they are built with it too.
func Build(tb testing.TB) string {
	tb.Helper()
	output, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		tb.Fatalf("go list: %v", err)
	}
	module, bin := strings.TrimSpace(string(output)), tb.TempDir()

	// go test reuses a result until a file that the test looked at changes.
	for _, dir := range []string{"adapters", "cmd", "internal", "shell", "go.mod"} {
		err := filepath.WalkDir(filepath.Join(module, dir), func(path string, _ fs.DirEntry, _ error) error {
			_, err := os.Stat(path)
			return err
		})
		if err != nil {
			tb.Fatal(err)
		}
	}

	args, env := []string{"build", "-C", module, "-o", bin}, append(os.Environ(), "CGO_ENABLED=0")
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		// Except for fzf, whose previewer reads the query without its lock.
		args, env = append(args, "-race", "-gcflags=github.com/junegunn/fzf/...=-race=false"), nil
	}
	build := exec.Command("go", append(args, "./cmd/...")...)
	build.Env = env
	if output, err := build.CombinedOutput(); err != nil {
		tb.Fatalf("go build: %v\n%s", err, output)
	}
	return bin
}
