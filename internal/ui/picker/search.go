package picker

import (
	"context"
	"slices"
	"strings"
	"time"

	"ompkit/internal/conversation/search"
	"ompkit/internal/session"
)

// searchState is the query on what was said, and how far it has been answered.
type searchState struct {
	isOn bool
	// words is nil unless the search is on and the query has some.
	words *search.Words
	text  string

	// verdicts has by its address each session that has been searched for the words.
	verdicts map[string]verdict
	// running has a job for each machine that is searching, so that a slow one holds up no other.
	running map[string]*searchJob
	// failed has the machines that have not answered. They are asked again once there is news of any.
	failed []string

	// lines are those that match in the session linesOf. linesJob is set while they are being looked for.
	lines    []search.Said
	linesOf  version
	linesJob context.CancelFunc
}

// version is a session as it was at one time.
type version struct {
	path    string
	updated time.Time
}

func versionOf(s *session.Session) version { return version{path: s.Address(), updated: s.Updated} }

type verdict struct {
	isHit   bool
	updated time.Time
}

type searchJob struct {
	machine string
	cancel  context.CancelFunc
	// left are the sessions that the job has yet to answer for, in order.
	left []*session.Session
}

// takeQuery makes the query the words to search for, if the search is on. Other words cancel the search for the last.
func (p *Picker) takeQuery() {
	s := &p.search
	text := ""
	if s.isOn {
		text = strings.TrimSpace(p.Query.Text)
	}
	if text == s.text {
		return
	}
	s.stop()
	s.stopLines()
	*s = searchState{isOn: s.isOn, text: text, words: search.NewWords(text), verdicts: map[string]verdict{}}
}

// finds reports whether a session is known to have the words.
func (s *searchState) finds(of *session.Session) bool {
	return s.words == nil || s.verdicts[of.Address()].isHit
}

func (s *searchState) stop() {
	for _, job := range s.running {
		job.cancel()
	}
	s.running = nil
}

func (s *searchState) stopLines() {
	if s.linesJob != nil {
		s.linesJob()
	}
	s.linesJob = nil
}

// forgetJobs is for a new visit, before which all jobs have been cancelled.
func (s *searchState) forgetJobs() {
	s.failed = nil
	s.running = nil
	if s.linesJob != nil {
		s.linesOf = version{}
	}
	s.linesJob = nil
}

// searchWhatIsLeft has a job search the sessions in the scope that have not been searched as they are now.
func (p *Picker) searchWhatIsLeft() {
	s := &p.search
	if s.words == nil || p.jobs == nil {
		return
	}
	left := p.unsearched()
	for name, job := range s.running {
		if !slices.Equal(job.left, left[name]) {
			job.cancel()
			delete(s.running, name)
		}
	}
	for name, sessions := range left {
		if s.running[name] == nil && !slices.Contains(s.failed, name) {
			p.startSearch(name, sessions)
		}
	}
}

func (p *Picker) startSearch(machine string, left []*session.Session) {
	ctx, cancel := context.WithCancel(p.jobs.Context)
	job := &searchJob{machine: machine, cancel: cancel, left: left}
	if p.search.running == nil {
		p.search.running = map[string]*searchJob{}
	}
	p.search.running[machine] = job
	jobs := p.jobs
	searcher := p.searcher(machine)
	jobs.Go(func() {
		defer cancel()
		// The screen is told of each hit, and otherwise only often enough to show progress.
		const missesPerReport = 500
		misses := 0
		done := 0
		for _, isHit := range searcher.Verdicts(ctx, left) {
			done++
			if !isHit {
				misses++
			}
			if isHit || misses == missesPerReport || done == len(left) {
				passed := misses
				jobs.Post(func() { p.takeVerdicts(job, passed, isHit) })
				misses = 0
			}
		}
		jobs.Post(func() { p.noteIfUnfinished(job) })
	})
}

// noteIfUnfinished takes a job that has ended with sessions left for the failure of its machine.
func (p *Picker) noteIfUnfinished(job *searchJob) {
	if s := &p.search; s.running[job.machine] == job {
		delete(s.running, job.machine)
		s.failed = append(s.failed, job.machine)
	}
}

// unsearched returns, by machine, the sessions in the scope that have no verdict or have changed since.
// The folded ones come last.
func (p *Picker) unsearched() map[string][]*session.Session {
	var own, folded []*session.Session
	for _, row := range p.list.scope {
		known, isKnown := p.search.verdicts[row.Address()]
		switch {
		case isKnown && known.updated.Equal(row.Updated):
		case row.Headless == session.Yes && !p.Scripted:
			folded = append(folded, row.Session)
		default:
			own = append(own, row.Session)
		}
	}
	byMachine := map[string][]*session.Session{}
	for _, s := range append(own, folded...) {
		byMachine[s.Machine()] = append(byMachine[s.Machine()], s)
	}
	return byMachine
}

// takeVerdicts notes that a job's next so many sessions lack the words, and perhaps that the one after has them.
func (p *Picker) takeVerdicts(job *searchJob, misses int, thenHit bool) {
	if p.search.running[job.machine] != job {
		return
	}
	take := func(isHit bool) {
		p.search.verdicts[job.left[0].Address()] = verdict{isHit: isHit, updated: job.left[0].Updated}
		job.left = job.left[1:]
	}
	for range misses {
		take(false)
	}
	if thenHit {
		take(true)
	}
	if len(job.left) == 0 {
		delete(p.search.running, job.machine)
	}
	p.list.isStale = true
}

func (p *Picker) searcher(machine string) search.WordSearcher {
	if machine != "" {
		return p.list.listing.SearchOn(machine, p.search.text)
	}
	return search.NewWordSearch(p.list.listing.Reader, p.Adapters, p.search.words)
}

// findLines has a job look for the matching lines of the focused session, unless they are known.
func (p *Picker) findLines() {
	const enough = 20
	s := &p.search
	focused := p.list.focused()
	if s.words == nil || focused == nil || s.linesOf == versionOf(focused.Session) {
		return
	}
	s.stopLines()
	if s.linesOf.path != focused.Address() {
		s.lines = nil
	}
	s.linesOf = versionOf(focused.Session)
	ctx, cancel := context.WithCancel(p.jobs.Context)
	s.linesJob = cancel
	searcher := p.searcher(focused.Machine())
	p.jobs.Start(func() func() {
		lines := searcher.Lines(ctx, focused.Session, enough)
		return func() {
			if ctx.Err() == nil {
				s.lines = lines
				s.stopLines()
			}
		}
	})
}
