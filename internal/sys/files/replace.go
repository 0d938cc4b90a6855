package files

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/renameio/v2"
)

// Replace writes one of our own files atomically. Only the user can read the file.
func Replace(path string, data []byte) error {
	return renameio.WriteFile(path, data, 0o600, renameio.WithTempDir(filepath.Dir(path)))
}

// ReplaceWith is Replace for a file that is too large to hold in memory.
func ReplaceWith(path string, write func(io.Writer) error) error {
	beside := renameio.WithTempDir(filepath.Dir(path))
	file, err := renameio.NewPendingFile(path, renameio.WithPermissions(0o600), beside)
	if err != nil {
		return err
	}
	defer file.Cleanup() //nolint:errcheck // RemoveLeftovers gets what this misses.
	if err := write(file); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// RemoveLeftovers removes the temporary files that a killed Replace left for a path, unless they are younger than age.
func RemoveLeftovers(path string, age time.Duration) {
	dir := filepath.Dir(path)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		random, found := strings.CutPrefix(entry.Name(), "."+filepath.Base(path))
		if !found || random == "" || strings.Trim(random, "0123456789") != "" {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) >= age {
			os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
