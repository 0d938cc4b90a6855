package bench

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"ompkit/internal/testkit"
)

// openSession is one that a stand-in for its agent has open in a pane.
type openSession struct {
	testkit.Session
	home string
	pid  int
}

// open has some of the sessions opened in a tmux server of their own. Each tenth is new, and so has no file.
func (c *corpus) open(b *testing.B, count int) (all []openSession) {
	dir, err := os.MkdirTemp("", "tmux") // Below the corpus, the path would be too long for a socket.
	check(b, err)
	tmux := func(args ...string) error {
		return c.command(append([]string{"tmux", "-S", filepath.Join(dir, "socket")}, args...)).Run()
	}
	check(b, tmux("new-session", "-d", "cat"))
	b.Cleanup(func() {
		check(b, tmux("kill-server"))
		os.RemoveAll(dir)
	})
	for i := range count {
		s := openSession{Session: c.sessions[i], home: filepath.Join(c.home, agentHomes[i%len(agentHomes)].home)}
		if i%10 == 9 {
			// An agent gives a new session an ID with the time, a moment after it has started.
			s.ID = randomID(rand.New(rand.NewPCG(uint64(i), 0)), time.Now().Add(200*time.Millisecond))
		}
		standIn, err := filepath.Abs("../testscript/testdata/bin/" + s.Agent)
		check(b, err)
		ready := filepath.Join(dir, strconv.Itoa(i))
		check(b, tmux(append([]string{"new-window", "-d"}, s.Holding(standIn, s.home, ready)...)...))
		isReady := func() bool {
			text, _ := os.ReadFile(ready)
			s.pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
			return s.pid != 0
		}
		if !testkit.Await(10*time.Second, isReady) {
			b.Fatal("a stand-in never got ready")
		}
		if i%10 != 9 {
			s.become(b, true)
			s.become(b, false)
			all = append(all, s)
		}
	}
	return all
}

// become has a session go to work, or come to rest.
func (s openSession) become(b *testing.B, isWorking bool) {
	step := map[bool]string{true: "prompt", false: "end"}[isWorking]
	records, err := testkit.Steps(s.Agent, step)
	check(b, err)
	check(b, testkit.Append(s.Path(s.home), records))
	if s.Agent == "claude" {
		check(b, testkit.Tell(s.home, s.pid, map[bool]string{true: "busy", false: "idle"}[isWorking], ""))
	}
}

// BenchmarkBoard times code ps among 10,000 sessions of which 50 are open, and measures what the board costs.
func BenchmarkBoard(b *testing.B) {
	const openCount = 50
	code := filepath.Join(testkit.Build(b), "code")
	c := generate(b, mixed)
	open := c.open(b, openCount)
	requireLines(b, c, []string{code, "ps"}, openCount)
	find := c.job(c.find("-printf", "%s%T@")...)
	list := c.job(code, "ps")
	count := c.job(code, "ps", "--count")
	measure(b, rounds, find, list, count)
	b.ReportMetric(find.millis(), "find-ms")
	report(b, "ps/find", list.millis()/find.millis(), 2)
	report(b, "count/find", count.millis()/find.millis(), 0.5)
	report(b, "pipe-p95-ms", percentile95(c.timeChanges(b, code, open)), 100)

	cmd := c.command([]string{code, "ps", "--watch"})
	cmd.Env = append(cmd.Env, "TERM=xterm-256color")
	terminal, err := testkit.StartTerminal(cmd, 140, 60, "")
	check(b, err)
	defer terminal.Close()
	board := openScreen{Terminal: terminal, b: b, pid: cmd.Process.Pid}
	board.timeUntil("", `\d+ idle`)
	report(b, "board-p95-ms", percentile95(board.timeChanges(open[:2*len(agentHomes)])), 100)

	board.churn(open, 1000)
	before := residentMB(b, board.pid)
	board.churn(open, 10_000)
	report(b, "board-growth", residentMB(b, board.pid)/before, 1.1)
	report(b, "board-MB", residentMB(b, board.pid), 64)

	// The board is idle once it no longer counts seconds.
	countsSeconds := regexp.MustCompile(` \d+s  `)
	testkit.Await(2*time.Minute, func() bool { return !countsSeconds.MatchString(board.Screen()) })
	start := time.Now()
	ofTmux := childrenOnCPU(b, board.pid)
	own := idlePercent(b, board.pid)
	ofTmux = childrenOnCPU(b, board.pid) - ofTmux
	report(b, "board-idle-%", own+100*ofTmux.Seconds()/time.Since(start).Seconds(), 0.5)
}

// timeChanges returns how long each of some changes takes to come out of --watch in a pipe.
func (c *corpus) timeChanges(b *testing.B, code string, open []openSession) (times []time.Duration) {
	cmd := c.command([]string{code, "ps", "--watch"})
	output, err := cmd.StdoutPipe()
	check(b, err)
	check(b, cmd.Start())
	giveUp := time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() })
	lines := bufio.NewScanner(output)
	await := func(id, state string) {
		for lines.Scan() {
			if strings.Contains(lines.Text(), id) && strings.Contains(lines.Text(), `"state":"`+state) {
				return
			}
		}
		b.Fatalf("%s never became %s", id, state)
	}
	await(open[0].ID, "idle")
	for _, state := range []string{"working", "idle", "working", "idle"} {
		for _, s := range open {
			start := time.Now()
			s.become(b, state == "working")
			await(s.ID, state)
			times = append(times, time.Since(start))
		}
	}
	giveUp.Reset(0)
	_ = cmd.Wait()
	return times
}

// timeChanges returns how long each of some changes takes to reach the board's screen.
func (board openScreen) timeChanges(open []openSession) (times []time.Duration) {
	for range 8 {
		for _, s := range open {
			start := time.Now()
			s.become(board.b, true)
			board.timeUntil("", `^ +1 working`)
			times = append(times, time.Since(start))
			start = time.Now()
			s.become(board.b, false)
			board.timeUntil("", `^ +\d+ idle`)
			times = append(times, time.Since(start))
		}
	}
	return times
}

// churn has all the sessions change their states together, until the board has shown so many changes.
func (board openScreen) churn(open []openSession, changes int) {
	for ; changes > 0; changes -= 2 * len(open) {
		for _, s := range open {
			s.become(board.b, true)
		}
		board.timeUntil("", fmt.Sprintf(`^ +%d working`, len(open)))
		for _, s := range open {
			s.become(board.b, false)
		}
		board.timeUntil("", `^ +\d+ idle`)
	}
}

func residentMB(b *testing.B, pid int) float64 {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	check(b, err)
	pages, err := strconv.Atoi(strings.Fields(string(text))[1])
	check(b, err)
	return float64(pages*os.Getpagesize()) / 1e6
}

// childrenOnCPU returns the time of the children that a process has waited for.
func childrenOnCPU(b *testing.B, pid int) time.Duration {
	const user, system, tick = 15, 16, 10 * time.Millisecond
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	check(b, err)
	var used time.Duration
	for _, field := range strings.Fields(string(text))[user : system+1] {
		ticks, err := strconv.Atoi(field)
		check(b, err)
		used += time.Duration(ticks) * tick
	}
	return used
}
