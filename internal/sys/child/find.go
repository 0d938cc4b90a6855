package child

import (
	"errors"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
)

// Find returns the path of an agent's program, or an error that names it. On
// PATH it passes over whatever leads back to the shim, which would loop.
func Find(program string) (string, error) {
	if strings.Contains(program, "/") {
		path, err := exec.LookPath(program)
		if err != nil {
			return "", exit.Errorf(exit.Failure, "%s cannot be run: %s", program, files.Cause(errors.Unwrap(err))).
				Hint("check [commands] in config.toml")
		}
		return path, nil
	}
	for path := range OnPath(program) {
		if !isShim(path) {
			return path, nil
		}
	}
	return "", exit.Errorf(exit.Failure, "%s is not on PATH", program).Hint("install it, or add its directory to PATH")
}

// OnPath yields the programs of a name on PATH, other than this one.
func OnPath(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
			// A relative entry would let a cloned repository supply the program.
			if !filepath.IsAbs(dir) {
				continue
			}
			path, err := exec.LookPath(filepath.Join(dir, name))
			if err != nil || isSelf(path) {
				continue
			}
			if !yield(path) {
				return
			}
		}
	}
}

func isSelf(path string) bool {
	self, _ := os.Executable()
	selfInfo, selfErr := os.Stat(self)
	info, err := os.Stat(path)
	return selfErr == nil && err == nil && os.SameFile(selfInfo, info)
}

const shimName = "omp-resolve"

var namesShim = regexp.MustCompile(`(?m)^[^#\n]*` + shimName)

// isShim reports whether path is a link to the shim, or a small script
// that names the shim outside a comment.
func isShim(path string) bool {
	const maxScript = 16 << 10
	if script, err := files.ReadText(path, maxScript); err == nil {
		return namesShim.MatchString(script)
	}
	return filepath.Base(files.Canonical(path)) == shimName
}
