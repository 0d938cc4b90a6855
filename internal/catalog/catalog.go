// Package catalog lists the sessions in a set of roots. It has the agents' stores find them, reads or
// recalls the metadata of each, merges the files that are one session, and notes which are running.
package catalog

import (
	"slices"
	"strings"
	"sync"
	"time"

	"ompkit/internal/agent"
	"ompkit/internal/roots"
	"ompkit/internal/running"
	"ompkit/internal/session"
	"ompkit/internal/store"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/parallel"
	"ompkit/internal/sys/repo"
)

// Catalog is every trusted session, whether or not the selector wants it.
type Catalog struct {
	Set *roots.Set
	// Sessions has those that are Empty too, so that a reference can name one. Skipped has them as well.
	Sessions []*session.Session
	// Skipped is sorted by path.
	Skipped []store.Skip
	// Subagents finds the sessions' sub-agents, which are read only when they are asked for.
	Subagents *Subagents

	// origin is what a Watch needs to know about how the catalog came about.
	origin origin
}

// Load reads the catalog. Its cache only ever makes it faster.
func Load(set *roots.Set, agents agent.Registry, locator *repo.Locator) *Catalog {
	began := time.Now()
	cached := newCache(set.Env.CacheDir(), set.Trust, agents)
	var background sync.WaitGroup

	background.Go(cached.load)
	found := find(set, agents)
	background.Wait()

	var titles indexes
	var survey *running.Survey
	background.Go(func() { titles = readIndexes(set, agents) })
	background.Go(func() { survey = running.Look(set, agents) })
	inParallel(found.files, func(f *file) { f.known, f.err = cached.recall(f, &set.Trust) })
	cached.records = nil // The files have the records that are still of use.
	background.Wait()

	c := &Catalog{Set: set, Skipped: append(found.skipped, titles.skipped...)}
	c.Subagents = newSubagents(c, agents)
	sessionFiles := c.skipAllButSessions(found.files)
	titles.giveTitles(sessionFiles, &set.Trust, cached)
	background.Go(func() { cached.save(found.files) })
	kept := readRetentions(set, agents, sessionFiles, locator)
	c.origin = origin{agents: agents, began: began, places: append(found.places, kept.places...), listed: found.listed}
	background.Wait()
	found.files = nil // This lets merge free each file once it has its session.

	c.Sessions = merge(sessionFiles, kept.expiry)
	for _, s := range c.Sessions {
		s.Life = survey.Life(s)
		if s.Empty {
			c.skipUnlessAlive(s)
		}
	}
	slices.SortStableFunc(c.Skipped, func(a, b store.Skip) int { return strings.Compare(a.Path, b.Path) })
	linkSuccessors(c.Sessions, survey)
	session.Abbreviate(c.Sessions)
	return c
}

// skipAllButSessions returns the files that hold a session, and adds the others to Skipped.
func (c *Catalog) skipAllButSessions(all []*file) (sessionFiles []*file) {
	for _, f := range all {
		switch {
		case slices.ContainsFunc(f.rivals, f.yieldsTo):
			// The rival stands for this file, so there is nothing to report.
		case f.strayed():
			c.Skipped = append(c.Skipped, store.LeftOut(f.root, f.Entry, store.Foreign))
		case f.err != nil:
			c.Skipped = append(c.Skipped, store.Skip{Root: f.root, Path: f.Entry, Reason: files.Cause(f.err)})
		case f.known.Fault != "":
			damaged := store.Skip{Root: f.root, Path: f.Entry, Reason: f.known.Fault, Kind: store.Damaged}
			c.Skipped = append(c.Skipped, damaged)
		case f.known.Subagent:
			setAside := store.LeftOut(f.root, f.Entry, store.Subagent)
			setAside.Archived = f.Archived
			c.Skipped = append(c.Skipped, setAside)
		default:
			sessionFiles = append(sessionFiles, f)
		}
	}
	return sessionFiles
}

// skipUnlessAlive adds a session with no conversation in its file to Skipped.
// If an agent has it open or as a job, the conversation is there, and it stays a session like any other.
func (c *Catalog) skipUnlessAlive(s *session.Session) {
	s.OnlyInJob = s.Job != ""
	s.Empty = !s.OnlyInJob && s.Running != session.Yes
	if s.Empty {
		c.Skipped = append(c.Skipped, store.LeftOut(s.Root(), s.Entry, store.Empty))
	}
}

// Wants reports whether the selector wants the root that a session is listed under.
func (c *Catalog) Wants(s *session.Session) bool { return c.Set.Selector.Admits(s.Root()) }

// Selected returns the sessions that the selector wants, other than those that are Empty.
func (c *Catalog) Selected() []*session.Session {
	isLeftOut := func(s *session.Session) bool { return s.Empty || !c.Wants(s) }
	return slices.DeleteFunc(slices.Clone(c.Sessions), isLeftOut)
}

// Faults returns what could not be read in the roots that the selector wants.
func (c *Catalog) Faults() []store.Skip {
	return slices.DeleteFunc(slices.Clone(c.Skipped), func(skip store.Skip) bool {
		return !skip.IsFault() || !c.Set.Selector.Admits(skip.Root)
	})
}

// inParallel calls read for each file, on several goroutines, and returns when all the calls have.
func inParallel(all []*file, read func(*file)) { parallel.Each(len(all), func(i int) { read(all[i]) }) }
