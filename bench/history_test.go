package bench

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	"ompkit/internal/testkit"
)

// openScreen is the history or the board, on a terminal.
type openScreen struct {
	*testkit.Terminal
	b   *testing.B
	pid int
}

func (c *corpus) openHistory(b *testing.B, bin string) openScreen {
	cmd := c.command([]string{filepath.Join(bin, "code"), "history", "--all"})
	cmd.Env = []string{"HOME=" + c.home, "PATH=" + bin, "TERM=xterm-256color"}
	cmd.Dir = c.home
	terminal, err := testkit.StartTerminal(cmd, 140, 35, "")
	check(b, err)
	h := openScreen{Terminal: terminal, b: b, pid: cmd.Process.Pid}
	h.timeUntil("", `▌ \w{8}`)
	return h
}

// timeUntil sends keys, and returns how long the screen then takes to show a pattern.
func (h openScreen) timeUntil(keys, pattern string) time.Duration {
	shown := regexp.MustCompile(pattern)
	start := time.Now()
	check(h.b, h.Send(keys))
	if !testkit.Await(30*time.Second, func() bool { return shown.MatchString(h.Screen()) }) {
		h.b.Fatalf("no %s in:\n%s", pattern, h.Screen())
	}
	return time.Since(start)
}

// addRecent adds sessions that are newer than all others, each with a prompt of its own. Every tenth has 300 MB.
func (c *corpus) addRecent(b *testing.B, count int) {
	for i := range count {
		agent := agentHomes[i%3]
		s := testkit.Session{
			Agent: agent.name, ID: fmt.Sprintf("00000000-0000-7000-8000-%012d", i), Cwd: c.sessions[0].Cwd,
			Start: time.Date(2027, time.January, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(count-i) * 24 * time.Hour),
			Turns: 20, Padding: 5000, UserEvent: true,
		}
		if i%10 == 5 {
			s.Turns = 20_000
			s.Padding = 15_000
		}
		home := filepath.Join(c.home, agent.home)
		check(b, s.Write(s.Path(home), home))
		check(b, testkit.Append(s.Path(home), s.Prompt(fmt.Sprintf("quokka number %d.", i))))
	}
}

// BenchmarkHistory times the peek and the search among 10,000 sessions, and measures what an idle history costs.
func BenchmarkHistory(b *testing.B) {
	const recent = 30
	bin := testkit.Build(b)
	c := generate(b, mixed)
	c.addRecent(b, recent)
	requireLines(b, c, []string{filepath.Join(bin, "omp-sessions")}, len(c.sessions)+recent)
	h := c.openHistory(b, bin)
	defer h.Close()

	var all, huge []time.Duration
	h.timeUntil("\x16", `│ .*quokka number 0\.`)
	moveTo := func(key string, row int) {
		took := h.timeUntil(key, fmt.Sprintf(`│ .*quokka number %d\.`, row))
		all = append(all, took)
		if row%10 == 5 {
			huge = append(huge, took)
		}
	}
	for range 4 {
		for row := 1; row < recent; row++ {
			moveTo("\x1b[B", row)
		}
		for row := recent - 2; row >= 0; row-- {
			moveTo("\x1b[A", row)
		}
	}

	h.timeUntil("\x16\x13", `said in(?s:.*)ctrl-v: peek`)
	var hit job
	find := c.job(c.find("-printf", "%s%T@")...)
	find.before = func() error {
		hit.times = append(hit.times, h.timeUntil("quokka", `> quokka .* [1-9]\d?/\d+ `))
		h.timeUntil("\x15", fmt.Sprintf(`> +%d/`, len(c.sessions)+recent))
		return nil
	}
	measure(b, rounds, find)
	report(b, "peek-p95-ms", percentile95(all), 50)
	report(b, "peek-300MB-p95-ms", percentile95(huge), 50)
	report(b, "first-hit/find", hit.millis()/find.millis(), 3)

	h.timeUntil("\x13", `^all sessions>`)
	report(b, "idle-%", idlePercent(b, h.pid), 1)
}

func percentile95(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)*95/100]) / float64(time.Millisecond)
}
