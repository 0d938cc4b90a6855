package bench

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"ompkit/internal/testkit"
)

// tailSamples names the longest sample of each agent. Their records are short, which costs the tail most for
// each byte.
var tailSamples = []struct{ agent, glob string }{
	{"claude", ".claude/projects/*/11111111-*.jsonl"},
	{"codex", ".codex/sessions/*/*/*/*b8d0ff.jsonl"},
	{"omp", ".omp/agent/sessions/*/*015b.jsonl"},
}

// repeated is a home with one session, made of a sample's records over and over.
type repeated struct {
	*corpus
	path   string
	copies int
}

// repeat makes a session of a little more than size bytes, and so of one copy for a size of 0.
func repeat(b *testing.B, glob string, size int) repeated {
	const samples = "../testscript/testdata/home"
	paths, _ := filepath.Glob(filepath.Join(samples, glob))
	sample, err := os.ReadFile(paths[0])
	check(b, err)
	r := repeated{corpus: &corpus{home: b.TempDir()}, copies: 1 + size/len(sample)}
	r.makeProjects(b, 1)
	r.path = r.home + strings.TrimPrefix(paths[0], samples)
	check(b, os.MkdirAll(filepath.Dir(r.path), 0o777))
	for i := range r.copies {
		// Each copy gets IDs of its own, since a record that repeats another is not delivered.
		own := bytes.ReplaceAll(sample, []byte(`"uuid":"`), fmt.Appendf(nil, `"uuid":"%d`, i))
		check(b, testkit.Append(r.path, own))
	}
	return r
}

func (r repeated) tail(bin string, flags ...string) *job {
	return r.job(append([]string{filepath.Join(bin, "omp-tail"), r.path}, flags...)...)
}

// requireEvents makes sure that what is timed is the whole job.
func requireEvents(b *testing.B, j *job, want int) {
	if got := j.events(b); got != want || got == 0 {
		b.Fatalf("%v printed %d events, want %d and at least one", j.argv, got, want)
	}
}

// events runs a job once, and counts the lines that it prints.
func (j *job) events(b *testing.B) int {
	cmd := j.corpus.command(append([]string{"sh", "-c", `"$@" 2>&1 | wc -l`, "sh"}, j.argv...))
	output, err := cmd.Output()
	check(b, err)
	count, err := strconv.Atoi(strings.TrimSpace(string(output)))
	check(b, err)
	return count
}

// BenchmarkReplay reads a session of 100 MB, and the end of one.
func BenchmarkReplay(b *testing.B) {
	bin := testkit.Build(b)
	for _, sample := range tailSamples {
		b.Run(sample.agent, func(b *testing.B) {
			tiny := repeat(b, sample.glob, 0)
			large := repeat(b, sample.glob, 100e6)
			replay := large.tail(bin, "--no-follow")
			jq := large.job("jq", "-c", ".", large.path)
			lastOfTiny := tiny.tail(bin, "--no-follow", "-n", "20")
			lastOfLarge := large.tail(bin, "--no-follow", "-n", "20")
			requireEvents(b, replay, large.copies*tiny.tail(bin, "--no-follow").events(b))
			requireEvents(b, lastOfLarge, 20)
			// The quick jobs take more turns, for as steady a median.
			measure(b, 3, append(slices.Repeat([]*job{lastOfTiny, lastOfLarge}, 7), replay, jq)...)

			b.ReportMetric(jq.millis(), "jq-ms")
			b.ReportMetric(lastOfTiny.millis(), "tiny-ms")
			report(b, "replay/jq", replay.millis()/jq.millis(), 1.0/3)
			report(b, "last-20/tiny", lastOfLarge.millis()/lastOfTiny.millis(), 3)
			report(b, "peak-MB", float64(replay.peak)/1e6, 64)
		})
	}
}

// BenchmarkReplayTenfold shows how memory and time grow from 100 MB to 1 GB.
func BenchmarkReplayTenfold(b *testing.B) {
	bin := testkit.Build(b)
	glob := tailSamples[0].glob
	eventsPerCopy := repeat(b, glob, 0).tail(bin, "--no-follow").events(b)
	replayOf := func(size int) *job {
		session := repeat(b, glob, size)
		replay := session.tail(bin, "--no-follow")
		requireEvents(b, replay, session.copies*eventsPerCopy)
		return replay
	}
	large := replayOf(100e6)
	huge := replayOf(1000e6)
	measure(b, 1, large, huge)
	report(b, "time-growth", huge.millis()/large.millis(), linearWithNoise)
	report(b, "memory-growth", float64(huge.peak)/float64(large.peak), 1.25)
	report(b, "peak-MB", float64(huge.peak)/1e6, 64)
}

// BenchmarkFollow appends to a session of 100 MB, and then leaves it alone.
func BenchmarkFollow(b *testing.B) {
	bin := testkit.Build(b)
	for _, sample := range tailSamples {
		b.Run(sample.agent, func(b *testing.B) {
			large := repeat(b, sample.glob, 100e6)
			// A follower of Codex has all of a year's directories to keep an eye on.
			for day := range 365 {
				date := time.Date(2026, 1, 1+day, 0, 0, 0, 0, time.UTC)
				check(b, os.MkdirAll(large.home+"/.codex/sessions/"+date.Format("2006/01/02"), 0o777))
			}
			s := testkit.Session{Agent: sample.agent, ID: strings.TrimSuffix(filepath.Base(large.path), ".jsonl")}
			say := func(text string) error { return testkit.Append(large.path, s.Prompt(text)) }
			p95, idle := timeFollower(b, large.tail(bin, "-n", "1"), say)
			report(b, "p95-ms", p95, 20)
			report(b, "idle-%", idle, 0.1)
		})
	}
}

// timeFollower returns the delay from a prompt to its event in milliseconds, and the follower's idle share of a core.
func timeFollower(b *testing.B, follower *job, say func(text string) error) (p95, idle float64) {
	cmd := follower.corpus.command(follower.argv)
	stdout, err := cmd.StdoutPipe()
	check(b, err)
	check(b, cmd.Start())
	defer func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}()
	lines := bufio.NewScanner(stdout)
	lines.Scan()

	var delays []time.Duration
	for b.Loop() {
		for i := range 200 {
			time.Sleep(10 * time.Millisecond) // The pause lets each prompt find the follower asleep.
			text := fmt.Sprint("prompt ", i)
			start := time.Now()
			check(b, say(text))
			if !lines.Scan() || !bytes.Contains(lines.Bytes(), []byte(text)) {
				b.Fatalf("%s did not come", text)
			}
			delays = append(delays, time.Since(start))
		}
	}
	b.ReportMetric(0, "ns/op")
	return percentile95(delays), idlePercent(b, cmd.Process.Pid)
}

// idlePercent leaves a process alone for a while, and returns the share of a core that it has used.
func idlePercent(b *testing.B, pid int) float64 {
	const idle = 20 * time.Second
	before := timeOnCPU(b, pid)
	time.Sleep(idle)
	return 100 * float64(timeOnCPU(b, pid)-before) / float64(idle)
}

// timeOnCPU reads a process's clock, which counts nanoseconds where /proc/PID/stat counts hundredths of a second.
func timeOnCPU(b *testing.B, pid int) time.Duration {
	const scheduler = 2 // Linux names a process's clock by its inverted ID, shifted above this kind of clock.
	var used unix.Timespec
	check(b, unix.ClockGettime(int32(^pid<<3|scheduler), &used))
	return time.Duration(used.Nano())
}
