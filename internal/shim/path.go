package shim

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"ompkit/internal/agent/omp"
	"ompkit/internal/exit"
	"ompkit/internal/files"
)

// nextOMP returns the first omp on PATH that does not lead back here.
func nextOMP() (string, error) {
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		// A relative entry would let a cloned repository supply the program.
		if !filepath.IsAbs(dir) {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(dir, omp.Name)); err == nil && !isShim(path) {
			return path, nil
		}
	}
	return "", exit.Errorf(exit.Failure, "omp is not on PATH").Hint("install it; the shim only stands in front of it")
}

var callsShim = regexp.MustCompile(`(?m)^[^#\n]*omp-resolve["']?\s+--exec`)

// isShim reports whether path is this program, or a small script that calls it.
func isShim(path string) bool {
	const maxScript = 16 << 10
	if script, err := files.ReadText(path, maxScript); err == nil {
		return callsShim.MatchString(script)
	}
	self, _ := os.Executable()
	selfInfo, selfErr := os.Stat(self)
	info, err := os.Stat(path)
	return selfErr == nil && err == nil && os.SameFile(selfInfo, info)
}
