// Package bench times the built binaries, as whole processes, against standard
// tools on the same files in the same run. A ratio over its limit fails the
// benchmark. docs/performance.md has the method and the figures.
//
// It needs Linux, GNU find, jq, ripgrep, sqlite3, and 4 GB in the temporary directory.
package bench

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"syscall"
	"testing"
	"time"

	"ompkit/internal/testkit"
)

const (
	rounds = 11
	// linearWithNoise is how many times longer a job may take on ten times the input.
	linearWithNoise = 13
)

// BenchmarkMixed lists and resolves among 10,000 sessions of the sizes that real use gives.
func BenchmarkMixed(b *testing.B) {
	bin := testkit.Build(b)
	c := generate(b, mixed)
	list := []string{filepath.Join(bin, "omp-sessions")}
	id := c.sessions[len(c.sessions)/2].ID
	resolve := []string{filepath.Join(bin, "omp-resolve"), id[len(id)-8:]}
	requireLines(b, c, list, len(c.sessions))
	requireLines(b, c, resolve, 1)

	find := c.job(c.find("-printf", "%s%T@")...)
	cat := c.job(c.find("-exec", "cat", "{}", "+")...)
	cached := c.job(list...)
	resolved := c.job(resolve...)
	cold := c.uncachedJob(list...)
	// A session is always being written somewhere, and then the cache is too.
	active := c.job(list...)
	active.before = func() error { return testkit.Append(c.paths[0], []byte("\n")) }
	measure(b, rounds, find, cached, resolved, active, cat, cold)

	b.ReportMetric(float64(c.bytes)/1e6, "corpus-MB")
	b.ReportMetric(find.millis(), "find-ms")
	b.ReportMetric(cat.millis(), "cat-ms")
	report(b, "list/find", cached.millis()/find.millis(), 2)
	report(b, "list-active/find", active.millis()/find.millis(), 2)
	report(b, "resolve/find", resolved.millis()/find.millis(), 2)
	report(b, "uncached/cat", cold.millis()/cat.millis(), 1)
	report(b, "peak-MB", float64(max(cached.peak, resolved.peak, active.peak, cold.peak))/1e6, 64)
}

// BenchmarkTenfold shows how time grows from 10,000 small sessions to 100,000; linear is 10.
func BenchmarkTenfold(b *testing.B) {
	list := []string{filepath.Join(testkit.Build(b), "omp-sessions")}
	var cached, cold, find [2]*job
	for i, sessions := range []int{10_000, 100_000} {
		c := generate(b, small(sessions))
		requireLines(b, c, list, sessions)
		find[i] = c.job(c.find("-printf", "%s%T@")...)
		cached[i] = c.job(list...)
		cold[i] = c.uncachedJob(list...)
	}
	measure(b, rounds, slices.Concat(find[:], cached[:], cold[:])...)

	b.ReportMetric(cached[1].millis(), "100k-cached-ms")
	b.ReportMetric(cold[1].millis(), "100k-uncached-ms")
	b.ReportMetric(find[1].millis()/find[0].millis(), "find-growth")
	report(b, "100k-peak-MB", float64(max(cached[1].peak, cold[1].peak))/1e6, 150)
	report(b, "cached-growth", cached[1].millis()/cached[0].millis(), linearWithNoise)
	report(b, "uncached-growth", cold[1].millis()/cold[0].millis(), linearWithNoise)
}

// BenchmarkHugeFiles lists 500 sessions without a cache, with and without ten of them grown to 300 MB.
func BenchmarkHugeFiles(b *testing.B) {
	list := []string{filepath.Join(testkit.Build(b), "omp-sessions")}
	few := mixed
	few.sessions = 500
	ordinary := generate(b, few)
	grown := generate(b, few)
	for i, s := range grown.sessions[:10] {
		s.Turns = 100
		s.Padding = 100_000
		// The cut leaves out the header, which a file has only once.
		_, turns, _ := bytes.Cut(s.Bytes()[s.Preamble+1000:], []byte("\n"))
		for range 30 {
			check(b, testkit.Append(grown.paths[i], turns))
		}
	}
	requireLines(b, grown, list, few.sessions)

	before := ordinary.uncachedJob(list...)
	after := grown.uncachedJob(list...)
	measure(b, rounds, before, after)
	report(b, "grown/ordinary", after.millis()/before.millis(), 1.25)
}

// job is a command to time, with its output thrown away.
type job struct {
	corpus *corpus
	argv   []string
	before func() error // before, if it is set, prepares each run and is not timed.

	times []time.Duration
	peak  int64 // peak is the most resident memory of any run, in bytes.
}

func (c *corpus) job(argv ...string) *job { return &job{corpus: c, argv: argv} }

func (c *corpus) uncachedJob(argv ...string) *job {
	return &job{corpus: c, argv: argv, before: c.dropCache}
}

func (j *job) run(b *testing.B) {
	if j.before != nil {
		check(b, j.before())
	}
	cmd := j.corpus.command(j.argv)
	start := time.Now()
	check(b, cmd.Run())
	j.times = append(j.times, time.Since(start))
	j.peak = max(j.peak, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss<<10)
}

// millis returns the median of the job's times, in milliseconds.
func (j *job) millis() float64 {
	return float64(slices.Sorted(slices.Values(j.times))[len(j.times)/2]) / float64(time.Millisecond)
}

// measure takes the jobs in turn, so that a slow spell on the machine falls on them all.
func measure(b *testing.B, rounds int, jobs ...*job) {
	syscall.Sync()
	// A child's peak memory starts at this process's, so that is reset.
	debug.FreeOSMemory()
	check(b, os.WriteFile("/proc/self/clear_refs", []byte("5"), 0))

	for b.Loop() {
		for range rounds {
			for _, j := range jobs {
				j.run(b)
			}
		}
	}
	b.ReportMetric(0, "ns/op")
}

func report(b *testing.B, unit string, value, limit float64) {
	b.ReportMetric(value, unit)
	if value > limit {
		b.Errorf("%s is %.3f, over its limit of %.3g", unit, value, limit)
		return
	}
	b.Logf("%s is %.3f", unit, value) // A benchmark that fails prints none of its metrics.
}

// requireLines makes sure that what is timed is the whole job, and fills the cache.
func requireLines(b *testing.B, c *corpus, argv []string, want int) {
	output, err := c.command(argv).CombinedOutput()
	check(b, err)
	rows := bytes.Count(output, []byte(`{"provider"`))
	if rows != want || bytes.Count(output, []byte("\n")) != want {
		b.Fatalf("%s printed %d rows, want %d and no message", argv[0], rows, want)
	}
}

func (c *corpus) command(argv []string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = filepath.Join(c.home, "src", "project0")
	cmd.Env = []string{"HOME=" + c.home, "PATH=" + os.Getenv("PATH")}
	return cmd
}

// find returns the arguments of a find that applies an action to every session's file.
func (c *corpus) find(action ...string) []string {
	return slices.Concat([]string{"find"}, c.agentDirs(), []string{"-name", "*.jsonl"}, action)
}

func (c *corpus) agentDirs() []string {
	return []string{c.home + "/.omp", c.home + "/.claude", c.home + "/.codex"}
}

func (c *corpus) dropCache() error { return os.RemoveAll(filepath.Join(c.home, ".cache")) }
