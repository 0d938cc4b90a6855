package bench

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"ompkit/internal/testkit"
)

// BenchmarkFollow appends to a session of 100 MB, and then leaves it alone.
func BenchmarkFollow(b *testing.B) {
	bin := testkit.Build(b)
	for _, sample := range tailSamples[:3] { // These are the agents whose prompts testkit can write.
		b.Run(sample.agent, func(b *testing.B) {
			large := repeat(b, sample, 100e6, "")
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
