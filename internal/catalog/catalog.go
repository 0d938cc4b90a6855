// Package catalog lists the sessions in a set of roots: it finds their files,
// reads or recalls each one's metadata, and merges the files that are one session.
package catalog

import (
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"ompkit/internal/agent"
	"ompkit/internal/roots"
	"ompkit/internal/running"
	"ompkit/internal/session"
	"ompkit/internal/store/logfile"
	"ompkit/internal/sys/files"
)

// maxReaders bounds memory on a large machine; the page cache is the limit well before it.
const maxReaders = 8

// Catalog is every trusted session, whether or not the selector wants it.
type Catalog struct {
	Set      *roots.Set
	Sessions []*session.Session
	Skipped  []Skip // sorted by path
}

// Skip is a file or directory in a root that gave no session.
type Skip struct {
	Root   *roots.Root
	Path   string
	Reason string
	Kind   SkipKind
}

// SkipKind says whether something is wrong with a file, or it is left out on purpose.
type SkipKind int

// The kinds of Skip.
const (
	Unreadable SkipKind = iota // The file is there, and cannot be opened or read.
	Unlisted                   // The directory is there, and which sessions it holds is not known.
	Damaged                    // Its records name no session, or the wrong one.
	Unusable                   // It is missing, or is no regular file.
	Foreign                    // Another agent wrote it.
	Subagent
	Untrusted
)

// IsFault reports whether something is wrong with the file.
func (s Skip) IsFault() bool {
	return s.Kind == Unreadable || s.Kind == Unlisted || s.Kind == Damaged || s.Kind == Unusable
}

func leftOut(root *roots.Root, path string, kind SkipKind) Skip {
	reasons := [...]string{Foreign: "written by another agent", Subagent: "a sub-agent's transcript", Untrusted: roots.NotResumable}
	return Skip{Root: root, Path: path, Reason: reasons[kind], Kind: kind}
}

// Load reads the catalog. The cache in cacheDir only ever makes it faster.
func Load(set *roots.Set, agents map[string]agent.Agent, cacheDir string) *Catalog {
	memory := newCache(cacheDir, set.Trust, agents)
	var background sync.WaitGroup
	background.Go(memory.load)

	found, skipped := find(set, agents)
	background.Wait()
	var titles indexes
	background.Go(func() { titles = readIndexes(set, agents) })
	var survey *running.Survey
	background.Go(func() { survey = running.Look(set, agents) })
	inParallel(found, set.Trust, func(f *file, reader *logfile.Reader) { f.known, f.err = memory.recall(f, reader) })
	background.Wait()

	c := &Catalog{Set: set, Skipped: append(skipped, titles.skipped...)}
	var whole []*file
	for _, f := range found {
		switch {
		case slices.ContainsFunc(f.rivals, f.yieldsTo):
		case f.strayed():
			c.Skipped = append(c.Skipped, leftOut(f.via, f.entry, Foreign))
		case f.err != nil:
			c.Skipped = append(c.Skipped, Skip{Root: f.via, Path: f.entry, Reason: files.Cause(f.err)})
		case f.known.Fault != "":
			c.Skipped = append(c.Skipped, Skip{Root: f.via, Path: f.entry, Reason: f.known.Fault, Kind: Damaged})
		case f.known.Subagent:
			c.Skipped = append(c.Skipped, leftOut(f.via, f.entry, Subagent))
		default:
			whole = append(whole, f)
		}
	}
	slices.SortStableFunc(c.Skipped, func(a, b Skip) int { return strings.Compare(a.Path, b.Path) })
	titles.giveTitles(whole, set.Trust, memory)
	background.Go(func() { memory.save(found) })
	defer background.Wait()

	c.Sessions = merge(whole)
	for _, s := range c.Sessions {
		s.Life = survey.Life(s)
	}
	linkSuccessors(c.Sessions, survey)
	session.Abbreviate(c.Sessions)
	return c
}

// Wants reports whether the selector wants the root that a session is listed under.
func (c *Catalog) Wants(s *session.Session) bool { return c.Set.Selector.Admits(s.Root()) }

// Selected returns the sessions that the selector wants.
func (c *Catalog) Selected() []*session.Session {
	return slices.DeleteFunc(slices.Clone(c.Sessions), func(s *session.Session) bool { return !c.Wants(s) })
}

// Faults returns what could not be read in the roots that the selector wants.
func (c *Catalog) Faults() []Skip {
	return slices.DeleteFunc(slices.Clone(c.Skipped), func(skip Skip) bool {
		return !skip.IsFault() || !c.Set.Selector.Admits(skip.Root)
	})
}

// inParallel calls read for each file, with a reader that no other call is using.
func inParallel(all []*file, trust roots.Trust, read func(*file, *logfile.Reader)) {
	var next atomic.Int64
	var readers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxReaders) {
		readers.Go(func() {
			reader := logfile.Reader{ReadText: trust.ReadText}
			for i := next.Add(1) - 1; i < int64(len(all)); i = next.Add(1) - 1 {
				read(all[i], &reader)
			}
		})
	}
	readers.Wait()
}
