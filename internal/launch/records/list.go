package records

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
)

// Skip is a record, or a whole store, that could not be read.
type Skip struct{ Path, Reason string }

// List returns the records in all the stores, newest first.
func (stores Stores) List() (all []Record, skipped []Skip) {
	for _, store := range stores {
		found, faults := list(store)
		all, skipped = append(all, found...), append(skipped, faults...)
	}
	slices.SortFunc(all, func(a, b Record) int { return cmp.Or(b.StartedAt.Compare(a.StartedAt), strings.Compare(a.ID, b.ID)) })
	return all, skipped
}

func list(store string) (found []Record, skipped []Skip) {
	root, err := files.OpenConfined(store)
	var entries []fs.DirEntry
	if err == nil {
		defer root.Close()
		entries, err = fs.ReadDir(root.FS(), sessionsDir)
	}
	if err != nil && !files.Missing(err) {
		return nil, []Skip{{filepath.Join(store, sessionsDir), files.Cause(err)}}
	}

	records, errs := make([]Record, len(entries)), make([]error, len(entries))
	var readers sync.WaitGroup
	for first, count := 0, runtime.GOMAXPROCS(0); first < count; first++ {
		readers.Go(func() {
			for i := first; i < len(entries); i += count {
				records[i], errs[i] = read(root, entries[i].Name())
			}
		})
	}
	readers.Wait()
	for i, err := range errs {
		switch {
		case err == nil:
			found = append(found, records[i])
		case !files.Missing(err): // as it is for a moment while a launch starts
			skipped = append(skipped, Skip{filepath.Join(store, sessionsDir, entries[i].Name(), recordFile), files.Cause(err)})
		}
	}
	return found, skipped
}

// Find returns the one record whose ID is given, or else begins or ends with what is.
func Find(all []Record, given string) (Record, error) {
	given = strings.ToLower(given)
	var full, partial []Record
	for _, r := range all {
		switch id := strings.ToLower(r.ID); {
		case id == given:
			full = append(full, r)
		case strings.HasPrefix(id, given) || strings.HasSuffix(id, given):
			partial = append(partial, r)
		}
	}
	if full == nil {
		full = partial
	}
	switch len(full) {
	case 0:
		return Record{}, exit.Errorf(exit.Failure, "no launch matches %s", given).
			Hint("code session list --all has them, under LAUNCH; a session's own ID goes to code --resume")
	case 1:
		return full[0], nil
	}
	failure := exit.Errorf(exit.Ambiguous, "%s is ambiguous: it matches %d launches", given, len(full))
	for _, r := range full {
		failure = failure.Hint("code session attach %s  # %s in %s", r.ID, r.Agent, r.Cwd)
	}
	return Record{}, failure
}
