package files

import (
	"os"
	"path/filepath"
)

// BrokenLink returns the symlink through which a path is missing, or "".
func BrokenLink(path string) string {
	for ; !Exists(path); path = filepath.Dir(path) {
		if _, err := os.Lstat(path); err == nil {
			return path
		}
	}
	return ""
}
