package tail

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ompkit/internal/adapter"
	"ompkit/internal/sys/files"
)

// successorFinder notices a file that takes over from the current one. It has to
// search the directories, because the current file shows no sign of having been left.
type successorFinder struct {
	source *Source

	// entries are the files whose names have the session's ID.
	entries []string
	// dirs holds the directories as they were before the survey that found the entries.
	dirs stamps
	// tried holds the entries as they were when they were last returned as candidates.
	tried stamps
	// nextSweep is the earliest time at which a poll leads to a sweep.
	nextSweep time.Time
}

// restPerDirectory spaces sweeps out. A sweep stats every directory, and an agent can make a new one
// each day. Resting in proportion keeps an idle follower's cost the same however many there are.
const restPerDirectory = 10 * time.Millisecond

// candidates returns the files whose names say that they come after the current one, the latest
// first. A file is not returned again unless it has changed. A nil finder has no candidates.
func (s *successorFinder) candidates(current *file, reason wakeReason, w *watcher) []string {
	if s == nil {
		return nil
	}
	switch reason {
	case fileSwitched:
		clear(s.dirs)
		s.sweep(current, w)
	case fileCreated:
		s.sweep(current, w)
	case pollDue:
		if !time.Now().Before(s.nextSweep) {
			s.sweep(current, w)
		}
	case fileWritten:
		// A write adds no file, so the entries are still complete.
	}

	generation := s.source.generation
	var found []string
	for _, entry := range s.entries {
		later := generation(entry) > generation(current.entry) || adapter.IsPlainFormOf(entry, current.entry)
		if !later {
			continue
		}
		if changed := s.tried.update(entry); changed {
			found = append(found, entry)
		}
	}
	slices.SortFunc(found, func(a, b string) int { return strings.Compare(generation(b), generation(a)) })
	return found
}

// sweep brings the entries up to date, if any directory may have changed.
func (s *successorFinder) sweep(current *file, w *watcher) {
	stale := len(s.dirs) == 0
	for dir := range s.dirs {
		if changed := s.dirs.update(dir); changed {
			stale = true
		}
	}
	// A directory is watched only once it has been found. A file that
	// went into it before then takes another survey to find.
	for stale {
		stale = s.survey(current, w)
	}
	s.nextSweep = time.Now().Add(time.Duration(len(s.dirs)) * restPerDirectory)
}

// survey lists the session's files and watches their likely directories. It reports whether any directory is new.
func (s *successorFinder) survey(current *file, w *watcher) (foundNewDir bool) {
	entries, dirs := s.source.Survey()
	s.entries = matching(entries, func(entry string) bool {
		return strings.Contains(entry, s.source.ID) && s.source.Adapter.Files.ProposedID(entry) == s.source.ID
	})
	// The first directory is the agent's home. It is left out, as the agent is always writing something else there.
	dirs = dirs[min(1, len(dirs)):]
	w.watchDirs(worthWatching(dirs, current))
	for _, dir := range dirs {
		if _, known := s.dirs[dir]; !known {
			foundNewDir = true
			s.dirs.update(dir)
		}
	}
	return foundNewDir
}

// worthWatching returns the current file's directory, and the last directory by name at each level.
// A user has only so many watches, so a file that appears anywhere else waits for a poll.
func worthWatching(dirs []string, current *file) []string {
	lastChild := map[string]string{}
	for _, dir := range dirs {
		parent := filepath.Dir(dir)
		lastChild[parent] = max(lastChild[parent], dir)
	}
	chosen := []string{filepath.Dir(current.entry)}
	for _, top := range dirs {
		if filepath.Dir(top) != filepath.Dir(dirs[0]) {
			continue
		}
		for dir := top; dir != ""; dir = lastChild[dir] {
			chosen = append(chosen, dir)
		}
	}
	return chosen
}

// stamps remember, by path, the state in which files were last looked at.
type stamps map[string]files.Stamp

// update records a file's stamp, and reports whether the file may have changed since the last call.
func (s stamps) update(path string) (changed bool) {
	now := time.Now()
	stamp, _ := files.StampOf(path) // A file that is gone has the zero stamp.
	before, known := s[path]
	if stamp.Settled(now) {
		s[path] = stamp
	} else {
		// Another change could leave the same stamp, so one is recorded that no file can have.
		s[path] = files.Stamp{Size: -1}
	}
	return !known || before != stamp
}
