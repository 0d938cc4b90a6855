package bench

import (
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"ompkit/internal/testkit"
)

// BenchmarkLauncher times the first paint, and from a Tab pressed at that very moment to the first row:
// in a repository, and in the home directory, to which all 10,000 sessions are related.
func BenchmarkLauncher(b *testing.B) {
	bin := testkit.Build(b)
	c := generate(b, mixed)
	requireLines(b, c, []string{filepath.Join(bin, "omp-sessions")}, len(c.sessions))
	find := c.job(c.find("-printf", "%s%T@")...)
	var paint, near, all job

	visit := func(dir string, tab *job) {
		cmd := c.command([]string{filepath.Join(bin, "code")})
		cmd.Dir = dir
		cmd.Env = []string{"HOME=" + c.home, "PATH=" + bin, "TERM=xterm-256color"}
		start := time.Now()
		terminal, err := testkit.StartTerminal(cmd, 120, 35, "")
		check(b, err)
		defer terminal.Close()
		timeUntil := func(pattern string, timed *job) {
			shown := regexp.MustCompile(pattern)
			if !testkit.Await(10*time.Second, func() bool { return shown.MatchString(terminal.Raw()) }) {
				b.Fatalf("no %s in:\n%s", pattern, terminal.Screen())
			}
			timed.times = append(timed.times, time.Since(start))
			start = time.Now()
		}
		timeUntil(`Launch new`, &paint)
		check(b, terminal.Send("\t"))
		timeUntil(`▌.*[0-9a-f]{8}`, tab)
		check(b, terminal.Send("\x03"))
		testkit.Await(10*time.Second, terminal.Ended)
	}
	// The visits are made between the runs of find, so that a slow spell falls on both.
	find.before = func() error {
		visit(filepath.Join(c.home, "src", "project0"), &near)
		visit(c.home, &all)
		return nil
	}
	measure(b, rounds, find)

	b.ReportMetric(find.millis(), "find-ms")
	report(b, "paint/find", paint.millis()/find.millis(), 6)
	report(b, "tab/find", near.millis()/find.millis(), 6)
	report(b, "tab-all/find", all.millis()/find.millis(), 6)
}
