package testkit

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"ompkit/internal/sys/files"
)

// Fingerprints returns the mode, the times and the hash of everything in some directories, by path.
func Fingerprints(dirs ...string) (map[string]string, error) {
	found := map[string]string{}
	note := func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		stamp, _ := files.StampOf(path) // A symlink may lead nowhere.
		found[path] = fmt.Sprint(info.Mode(), info.ModTime().UnixNano(), stamp.Changed)
		if !info.Mode().IsRegular() {
			return nil
		}
		content, err := os.ReadFile(path)
		found[path] += fmt.Sprintf(" %x", sha256.Sum256(content))
		return err
	}
	for _, dir := range dirs {
		if err := filepath.Walk(dir, note); err != nil {
			return nil, err
		}
	}
	return found, nil
}
