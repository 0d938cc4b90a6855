package bench

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"ompkit/internal/testkit"
)

// shape says what a corpus is made of.
type shape struct {
	sessions int
	size     func(random *rand.Rand) int // size draws the bytes of one session's messages.
	header   int                         // header is the size of Codex's first line.
}

// mixed has the long tail of real use: most files are tens of KB, a few are many MB.
var mixed = shape{
	sessions: 10_000,
	size:     func(random *rand.Rand) int { return int(math.Exp(10.25 + 1.4*random.NormFloat64())) },
	header:   20_000,
}

func small(sessions int) shape {
	return shape{sessions: sessions, size: func(*rand.Rand) int { return 0 }}
}

// corpus is a home directory full of sessions.
type corpus struct {
	home     string
	sessions []testkit.Session
	paths    []string
	bytes    int64
}

var agentHomes = []struct{ name, home string }{
	{"omp", ".omp/agent"}, {"claude", ".claude"}, {"codex", ".codex"},
	{"omp", ".omp/profiles/work/agent"}, {"claude", ".claude"}, {"codex", ".codex"},
}

// generate makes a year of sessions, a third for each agent, in one directory for every 40.
func generate(b *testing.B, shape shape) *corpus {
	random := rand.New(rand.NewPCG(1, 2))
	c := &corpus{home: b.TempDir()}
	dirs := c.makeProjects(b, max(shape.sessions/40, 1))
	for i := range shape.sessions {
		agent := agentHomes[i%len(agentHomes)]
		start := randomTime(random)
		cwd := dirs[random.IntN(len(dirs))]
		s := testkit.Session{Agent: agent.name, ID: randomID(random, start), Cwd: cwd, Start: start}
		if random.IntN(4) > 0 {
			s.Title = fmt.Sprint("Look into the failure of job ", i)
		}
		const turnSize = 6000
		const turnOverhead = 700
		size := shape.size(random)
		s.Turns = 1 + size/turnSize
		s.Padding = max(size/s.Turns-turnOverhead, 0)
		if s.Agent == "codex" {
			s.Preamble = shape.header
			s.UserEvent = true
		}

		home := filepath.Join(c.home, agent.home)
		path := s.Path(home)
		check(b, s.Write(path, home))
		info, err := os.Stat(path)
		check(b, err)
		c.sessions = append(c.sessions, s)
		c.paths = append(c.paths, path)
		c.bytes += info.Size()
	}
	return c
}

func randomTime(random *rand.Rand) time.Time {
	const year = 365 * 24 * time.Hour
	return time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(random.Int64N(int64(year))))
}

// randomID returns a UUID of version 7, which begins with its time.
func randomID(random *rand.Rand, start time.Time) string {
	millis := start.UnixMilli()
	return fmt.Sprintf("%08x-%04x-7%03x-8%03x-%012x",
		millis>>16, millis&0xffff, random.IntN(1<<12), random.IntN(1<<12), random.Int64N(1<<48))
}

// makeProjects returns repositories, their subdirectories, and some that have been deleted.
func (c *corpus) makeProjects(b *testing.B, count int) []string {
	dirs := make([]string, count)
	for i := range dirs {
		repo := filepath.Join(c.home, "src", fmt.Sprint("project", i/5))
		check(b, os.MkdirAll(filepath.Join(repo, ".git"), 0o777))
		check(b, os.MkdirAll(filepath.Join(repo, "services", "api"), 0o777))
		check(b, os.MkdirAll(filepath.Join(repo, "web"), 0o777))
		dirs[i] = filepath.Join(repo, []string{"", "services", "services/api", "web", "deleted"}[i%5])
	}
	return dirs
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
