package agent

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"ompkit/internal/store/logfile"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/jsonl"
)

// WatchClue gives the ID in the only new file beside a fork's parent that names the parent.
func (p Plain) WatchClue(clue Clue) func() string {
	dir := filepath.Dir(clue.Parent)
	isOld := map[string]bool{}
	before, _ := os.ReadDir(dir)
	for _, entry := range before {
		isOld[entry.Name()] = true
	}
	// An agent makes the copy as it starts, so a much later one is somebody else's.
	deadline := time.Now().Add(time.Minute)
	return func() string {
		if time.Now().After(deadline) {
			return ""
		}
		var forks []string
		now, _ := os.ReadDir(dir)
		for _, entry := range slices.DeleteFunc(now, func(entry os.DirEntry) bool { return isOld[entry.Name()] }) {
			if id := p.forkIn(filepath.Join(dir, entry.Name()), clue.Parent); id != "" {
				forks = append(forks, id)
			}
		}
		if len(forks) != 1 {
			return ""
		}
		return forks[0]
	}
}

// forkIn returns the ID in a file, if a value in one of its first two records ends with the parent's path.
func (p Plain) forkIn(path, parent string) string {
	file, info, err := files.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	var records jsonl.Reader
	records.Reset(file, info.Size())
	var values []gjson.Result
	seen := 0
	for record := range records.Forward(logfile.Far) {
		if seen == 2 || !records.Valid(record) {
			break
		}
		seen++
		values = append(values, gjson.GetBytes(record.Bytes, "@values").Array()...)
	}
	namesParent := func(value gjson.Result) bool { return strings.HasSuffix(" "+value.Str, " "+parent) }
	if !slices.ContainsFunc(values, namesParent) {
		return ""
	}
	identity, _ := new(logfile.Reader).Identify(p.Spec, file, info.Size(), path) // A fault leaves the ID empty.
	return identity.ID
}
