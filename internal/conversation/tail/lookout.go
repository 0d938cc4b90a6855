package tail

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ompkit/internal/adapter"
	"ompkit/internal/sys/files"
)

// lookout notices a file that takes over from the current one, which itself shows no sign of it.
type lookout struct {
	source *Source

	entries []string // those whose names have the session's ID
	dirs    stamps   // as they were before the survey that found the entries
	tried   stamps
	nextDue time.Time
}

// A sweep stats every directory, of which an agent can make one a day. Spacing
// sweeps out keeps an idle follower's cost the same however many there are.
const restPerDirectory = 10 * time.Millisecond

// rivals returns the files whose names say that they come after the current
// one, the latest first. One that has not changed is not returned again.
func (l *lookout) rivals(current *file, occasion occasion, w *watcher) (rivals []string) {
	if l == nil {
		return nil
	}
	if occasion == relocated {
		clear(l.dirs)
	}
	if occasion == relocated || occasion == created || occasion == polled && !time.Now().Before(l.nextDue) {
		l.sweep(current, w)
	}
	generation := l.source.generation
	for _, entry := range l.entries {
		later := generation(entry) > generation(current.entry) || adapter.IsPlainFormOf(entry, current.entry)
		if later && l.tried.update(entry) {
			rivals = append(rivals, entry)
		}
	}
	slices.SortFunc(rivals, func(a, b string) int { return strings.Compare(generation(b), generation(a)) })
	return rivals
}

func (l *lookout) sweep(current *file, w *watcher) {
	stale := len(l.dirs) == 0
	for dir := range l.dirs {
		stale = l.dirs.update(dir) || stale
	}
	// A directory is only watched once it has been found, so what went into it before that takes another survey.
	for stale {
		entries, dirs := l.source.Survey()
		l.entries = matching(entries, func(entry string) bool {
			return strings.Contains(entry, l.source.ID) && l.source.Adapter.Files.ProposedID(entry) == l.source.ID
		})
		// Not the home itself, where the agent is always writing something else.
		dirs = dirs[min(1, len(dirs)):]
		w.watchDirs(likely(dirs, current))
		stale = false
		for _, dir := range dirs {
			if _, known := l.dirs[dir]; !known {
				stale = true
				l.dirs.update(dir)
			}
		}
	}
	l.nextDue = time.Now().Add(time.Duration(len(l.dirs)) * restPerDirectory)
}

// likely returns the directories that are worth a watch, of which a user has only so many: the
// current file's, and the last by name at each level. A file anywhere else waits for a poll.
func likely(dirs []string, current *file) []string {
	last := map[string]string{} // by parent
	for _, dir := range dirs {
		last[filepath.Dir(dir)] = max(last[filepath.Dir(dir)], dir)
	}
	chosen := []string{filepath.Dir(current.entry)}
	for _, dir := range dirs {
		if filepath.Dir(dir) == filepath.Dir(dirs[0]) {
			for ; dir != ""; dir = last[dir] {
				chosen = append(chosen, dir)
			}
		}
	}
	return chosen
}

// stamps remember the state in which files were last looked at.
type stamps map[string]files.Stamp

// update reports whether a file may have changed since the last call.
func (s stamps) update(path string) bool {
	now := time.Now()
	stamp, _ := files.StampOf(path) // zero for one that is gone
	before, known := s[path]
	if s[path] = stamp; !stamp.Settled(now) {
		s[path] = files.Stamp{Size: -1}
	}
	return !known || before != stamp
}
