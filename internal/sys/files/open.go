package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrNotRegular is the cause given for a FIFO, device, socket or directory.
var ErrNotRegular = errors.New("not a regular file")

// Open opens a regular file read-only. Unlike os.Open it cannot block on a FIFO.
func Open(path string) (*os.File, fs.FileInfo, error) {
	return regular(os.OpenFile(path, ReadOnly, 0))
}

// ReadOnly are the flags with which to open a file so that, whatever it is, that cannot block.
const ReadOnly = os.O_RDONLY | syscall.O_NONBLOCK | syscall.O_NOCTTY

// regular takes the results of opening a file. It passes a regular file on, and closes any other.
func regular(file *os.File, err error) (*os.File, fs.FileInfo, error) {
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = ErrNotRegular
	}
	if err != nil {
		file.Close()
		return nil, nil, err
	}
	return file, info, nil
}

// ReadText returns a regular file of at most limit bytes as UTF-8.
func ReadText(path string, limit int64) (string, error) {
	file, info, err := Open(path)
	if err != nil {
		return "", err
	}
	return readText(file, info, limit)
}

// ProjectDir is the directory in a repository that has its config and its launch records.
const ProjectDir = ".code"

// OpenConfined opens a directory out of which no symlink is followed. A project's directory
// may have come with a clone, so it is refused if it is a symlink itself.
func OpenConfined(dir string) (*os.Root, error) {
	if info, err := os.Lstat(dir); err == nil && !info.IsDir() && filepath.Base(dir) == ProjectDir {
		return nil, errors.New(ProjectDir + " is a symlink or a file, and is left alone")
	}
	return os.OpenRoot(dir)
}

// ReadTextIn is ReadText for a file in a directory that OpenConfined has opened.
func ReadTextIn(root *os.Root, name string, limit int64) (string, error) {
	file, info, err := regular(root.OpenFile(name, ReadOnly, 0))
	if err != nil {
		return "", err
	}
	return readText(file, info, limit)
}

// readText reads an open file as ReadText does, and closes it.
func readText(file *os.File, info fs.FileInfo, limit int64) (string, error) {
	defer file.Close()
	if info.Size() > limit {
		return "", fmt.Errorf("larger than the limit of %d KiB", limit>>10)
	}
	data, err := io.ReadAll(io.LimitReader(file, limit))
	if err != nil {
		return "", err
	}
	text, _, err := transform.Bytes(TextDecoder(), data)
	return string(text), err
}

// TextDecoder turns text into UTF-8 as its byte order mark directs.
func TextDecoder() transform.Transformer {
	return unicode.BOMOverride(transform.Nop)
}

// Missing reports whether err says that there is nothing at a path.
func Missing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// Exists reports whether there is something at path, following symlinks.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// MayExist is Exists, except that it is also true where permissions keep us from finding out.
func MayExist(path string) bool {
	_, err := os.Stat(path)
	return !Missing(err)
}

// Cause is err's text without the operation and path, for a message that
// already names the file.
func Cause(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return err.Error()
}
