package records

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/parallel"
)

// Skip is a record, or a whole store, that could not be read.
type Skip struct{ Path, Reason string }

// List returns the records in all the stores, newest first.
func (stores Stores) List() (all []Record, skipped []Skip) {
	for _, store := range stores {
		found, faults := list(store)
		all = append(all, found...)
		skipped = append(skipped, faults...)
	}
	slices.SortFunc(all, func(a, b Record) int {
		return cmp.Or(b.StartedAt.Compare(a.StartedAt), strings.Compare(a.ID, b.ID))
	})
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

	records, errs := readAll(root, entries)
	for i, err := range errs {
		switch {
		case err == nil:
			found = append(found, records[i])
		case !files.Missing(err): // A record is missing for a moment while its launch starts.
			path := filepath.Join(store, sessionsDir, entries[i].Name(), recordFile)
			skipped = append(skipped, Skip{path, files.Cause(err)})
		}
	}
	return found, skipped
}

// readAll reads the records of a store in parallel. Each entry's record and error have that entry's index.
func readAll(root *os.Root, entries []fs.DirEntry) ([]Record, []error) {
	records := make([]Record, len(entries))
	errs := make([]error, len(entries))
	parallel.Each(len(entries), func(i int) { records[i], errs[i] = read(root, entries[i].Name()) })
	return records, errs
}

// matching returns the records whose ID is the given one, or else those whose IDs begin or end with it.
// The caller gives the ID in lowercase.
func matching(all []Record, given string) []Record {
	var full, partial []Record
	for _, r := range all {
		id := strings.ToLower(r.ID)
		switch {
		case id == given:
			full = append(full, r)
		case strings.HasPrefix(id, given) || strings.HasSuffix(id, given):
			partial = append(partial, r)
		}
	}
	if full != nil {
		return full
	}
	return partial
}

// Find returns the one record whose ID is given, or else begins or ends with what is.
// Among several, its error suggests a subcommand of code for each.
func Find(all []Record, given, subcommand string) (Record, error) {
	given = strings.ToLower(given)
	matches := matching(all, given)
	switch len(matches) {
	case 0:
		return Record{}, exit.Errorf(exit.Failure, "no launch matches %s", given).
			Hint("code session list --all has them, under LAUNCH")
	case 1:
		return matches[0], nil
	}
	failure := exit.Errorf(exit.Ambiguous, "%s is ambiguous: it matches %d launches", given, len(matches))
	for _, r := range matches {
		failure = failure.Hint("code %s %s  # %s in %s", subcommand, r.ID, r.Agent, r.Cwd)
	}
	return Record{}, failure
}
