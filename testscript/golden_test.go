package testscript

import (
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/cespare/xxhash/v2"
	"github.com/rogpeppe/go-internal/testscript"
)

// goldenHome stands for the home directory in the files of testdata/v1.
const goldenHome = "/home/dev"

// golden NAME TARGET copies a file or a directory of testdata/v1, with $HOME in place of the home that it names.
func cmdGolden(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) == 2, "golden name target")
	source := filepath.Join(ts.Getenv("TESTDATA"), "v1", args[0])
	ts.Check(filepath.WalkDir(source, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		target := ts.MkAbs(args[1]) + strings.TrimPrefix(path, source)
		if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
			return err
		}
		text := strings.ReplaceAll(ts.ReadFile(path), goldenHome, ts.Getenv("HOME"))
		return os.WriteFile(target, []byte(text), 0o600)
	}))
}

// A cursor of version 1 is "1.", then in base64url ten uvarints and their CRC-32. The format is spelt out here, and
// not imported, so that a change to it in the product fails the scripts.
const (
	cursorPrefix     = "1."
	cursorFields     = 10
	cursorRootField  = 1
	cursorInodeField = 3
)

// transplant CURSOR FILE [ROOT] gives the cursor in the file CURSOR the inode of FILE, and the hash of the directory
// ROOT. A script cannot recreate those two as they were when a golden cursor was written. The other fields are kept.
func cmdTransplant(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && (len(args) == 2 || len(args) == 3), "transplant cursor file [root]")
	fields := decodeCursor(ts, ts.ReadFile(args[0]))
	info, err := os.Stat(ts.MkAbs(args[1]))
	ts.Check(err)
	fields[cursorInodeField] = info.Sys().(*syscall.Stat_t).Ino
	if len(args) == 3 {
		fields[cursorRootField] = xxhash.Sum64String(ts.MkAbs(args[2])) >> 32
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(encodeCursor(fields)), 0o600))
}

func decodeCursor(ts *testscript.TestScript, line string) [cursorFields]uint64 {
	data, err := base64.RawURLEncoding.DecodeString(strings.TrimPrefix(strings.TrimSpace(line), cursorPrefix))
	ts.Check(err)
	var fields [cursorFields]uint64
	for i := range fields {
		value, size := binary.Uvarint(data)
		fields[i] = value
		data = data[max(size, 0):]
	}
	if encodeCursor(fields) != line {
		ts.Fatalf("not a cursor of version 1: %q", line)
	}
	return fields
}

func encodeCursor(fields [cursorFields]uint64) string {
	var data []byte
	for _, field := range fields {
		data = binary.AppendUvarint(data, field)
	}
	data = binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
	return cursorPrefix + base64.RawURLEncoding.EncodeToString(data) + "\n"
}
