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
	module := strings.TrimSpace(string(output))
	dependOnSources(tb, module)

	bin := tb.TempDir()
	build := exec.Command("go", "build", "-C", module, "-o", bin)
	if underRaceDetector() {
		build.Args = append(build.Args, "-race")
	} else {
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
	}
	build.Args = append(build.Args, "./cmd/...")
	output, err = build.CombinedOutput()
	if err != nil {
		tb.Fatalf("go build: %v\n%s", err, output)
	}
	return bin
}

// dependOnSources looks at every source of the binaries, since go test reuses a result until a file that the test
// looked at changes.
func dependOnSources(tb testing.TB, module string) {
	tb.Helper()
	for _, dir := range []string{"adapters", "cmd", "internal", "shell", "go.mod"} {
		err := filepath.WalkDir(filepath.Join(module, dir), func(path string, _ fs.DirEntry, _ error) error {
			_, err := os.Stat(path)
			return err
		})
		if err != nil {
			tb.Fatal(err)
		}
	}
}

func underRaceDetector() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
