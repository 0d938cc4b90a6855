package repo

import (
	"io/fs"
	"path/filepath"
	"sync"
	"time"
)

// A lookup on a dead mount never returns and cannot be cancelled, so lookups run in workers that can be abandoned.
const (
	// tick is how long no lookup may return before more workers are started.
	tick = 5 * time.Millisecond
	// patience is how long no lookup may return before the remaining ones are given up.
	patience   = 400 * time.Millisecond
	minWorkers = 4
	// maxWorkers is limited because each worker may hold a thread, of which the runtime allows 10,000.
	maxWorkers = 4096
)

// Locator finds places, looking at each directory only once.
type Locator struct {
	Lstat    func(path string) (fs.FileInfo, error)
	ReadText func(path string, limit int64) (string, error)

	// lookups maps each clean path that a worker has begun on to its *lookup.
	lookups sync.Map
	// answered holds the place of each directory that Locate has been asked about.
	answered map[string]*Place
}

// Locate returns a map with the place of each absolute directory. It does not
// wait for a mount that hangs: the places there are Unknown, as is that of "".
func (l *Locator) Locate(dirs []string) map[string]*Place {
	if l.answered == nil {
		l.answered = map[string]*Place{"": {}}
	}
	var asked []string
	for _, dir := range dirs {
		if l.answered[dir] == nil {
			l.answered[dir] = &Place{Path: filepath.Clean(dir)}
			asked = append(asked, dir)
		}
	}
	if len(asked) > 0 {
		l.await(asked)
	}
	return l.answered
}

// await looks the directories up, and records each answer that comes before its patience runs out.
func (l *Locator) await(dirs []string) {
	type answer struct {
		dir   string
		place *Place
	}
	questions := make(chan string, len(dirs))
	answers := make(chan answer, len(dirs))
	for _, dir := range dirs {
		questions <- dir
	}
	close(questions)
	workers := 0
	growWorkersTo := func(total int) {
		for ; workers < min(total, len(dirs), maxWorkers); workers++ {
			go func() {
				for dir := range questions {
					answers <- answer{dir, l.place(filepath.Clean(dir))}
				}
			}()
		}
	}
	growWorkersTo(minWorkers)

	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	// Silence is counted in ticks, so that time spent suspended does not count.
	var silence time.Duration
	for left := len(dirs); left > 0 && silence < patience; {
		select {
		case a := <-answers:
			l.answered[a.dir] = a.place
			left--
			silence = 0
		case <-ticker.C:
			silence += tick
			if silence > tick {
				growWorkersTo(2 * workers)
			}
		}
	}
}

// place looks a clean path up from the top down, so that all directories below
// a dead mount wait for the same system call.
func (l *Locator) place(path string) *Place {
	stored, underway := l.lookups.LoadOrStore(path, &lookup{done: make(chan struct{})})
	found := stored.(*lookup)
	if underway {
		<-found.done
		return found.place
	}
	defer close(found.done)
	if parent := filepath.Dir(path); parent != path {
		found.place = l.examine(l.place(parent), filepath.Base(path))
	} else {
		found.place = l.examine(&Place{Path: path, State: Present}, "")
	}
	return found.place
}

// lookup is the work on one path. Its place is set before done is closed.
type lookup struct {
	done  chan struct{}
	place *Place
}
