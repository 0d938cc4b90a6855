package omp

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ompkit/internal/agent"
)

// OMP fills every variable that is unset or empty from the .env files in the directory that it is started in.

const maxSettings = 1 << 20

// dotenvNames are the files that OMP or Bun may load, by the value of NODE_ENV.
var dotenvNames = strings.Fields(`.env .env.local .env.development .env.development.local
	.env.production .env.production.local .env.test .env.test.local`)

// readText reads a file, unless it is untrusted.
type readText func(path string, limit int64) (string, error)

// dotenvMentions reports whether one of the .env files in a directory may set a variable.
func dotenvMentions(request agent.Request, dir, variable string) bool {
	return slices.ContainsFunc(readDotenvs(request.ReadText, dir), func(d dotenv) bool { return d.maySet(variable) })
}

// dotenv is one .env file that exists.
type dotenv struct {
	path, text string
	// err says why the text is missing. OMP may be able to read what we cannot.
	err error
}

func readDotenvs(read readText, dir string) (found []dotenv) {
	for _, name := range dotenvNames {
		path := filepath.Join(dir, name)
		info, err := os.Stat(path)
		if err != nil || info.IsDir() { // A Python environment often has that name.
			continue
		}
		text, err := read(path, maxSettings)
		if !errors.Is(err, os.ErrPermission) {
			found = append(found, dotenv{path, text, err})
		}
	}
	return found
}

// maySet reports whether the file may set a variable. It does not parse the file, since Bun and OMP each
// have their own rules. It passes over only a line that is surely a comment.
func (d dotenv) maySet(variable string) bool {
	for _, line := range strings.FieldsFunc(d.text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		before, _, found := strings.Cut(line, variable)
		isComment := strings.HasPrefix(strings.TrimSpace(before), "#") && !strings.ContainsAny(before, "\"'`")
		if found && !isComment {
			return true
		}
	}
	return d.err != nil
}
