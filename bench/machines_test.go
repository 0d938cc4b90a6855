package bench

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"ompkit/internal/testkit"
	"ompkit/internal/testkit/sshd"
)

// BenchmarkMachines lists three other machines of 10,000 sessions each through a real sshd, and times the
// history's first paint with no other machine and with one that never answers.
func BenchmarkMachines(b *testing.B) {
	if err := sshd.Missing(); err != nil {
		b.Skip(err)
	}
	bin := testkit.Build(b)
	const sessions = 10_000
	options := sshd.Options{Dir: b.TempDir(), Env: []string{"PATH=" + bin + ":/usr/bin:/bin"}}
	var config, bare string
	for _, name := range []string{"one", "two", "three"} {
		there := sshd.Machine{Name: name, Home: generate(b, small(sessions)).home, Shell: "/bin/sh"}
		options.Machines = append(options.Machines, there)
		config += "[machines." + name + "]\n"
		bare += "ssh " + name + " omp-sessions & "
	}
	mute := filepath.Join(options.Dir, "mute")
	check(b, os.WriteFile(mute, []byte("#!/bin/sh\nexec cat >/dev/null\n"), 0o700))
	options.Machines = append(options.Machines, sshd.Machine{Name: "mute", Home: options.Dir, Shell: mute})
	server, err := sshd.Start(options)
	check(b, err)
	defer server.Close()
	b.Setenv("PATH", filepath.Join(options.Dir, "bin")+":"+os.Getenv("PATH"))

	here := generate(b, small(sessions))
	configure := func(text string) {
		dir := filepath.Join(here.home, ".config", "code")
		check(b, os.MkdirAll(dir, 0o777))
		check(b, os.WriteFile(filepath.Join(dir, "config.toml"), []byte(text), 0o666))
	}
	configure(config)
	list := []string{filepath.Join(bin, "omp-sessions"), "--on", "one,two,three"}
	requireLines(b, here, list, 3*sessions)
	requireLines(b, here, list[:1], sessions)

	var alone, withMute job
	sideBySide := here.job("sh", "-c", bare+"wait")
	listed := here.job(list...)
	listed.before = func() error {
		configure("")
		timeFirstPaint(b, here, bin, &alone)
		configure("[machines.mute]\n")
		timeFirstPaint(b, here, bin, &withMute)
		configure(config)
		return nil
	}
	measure(b, rounds, sideBySide, listed)

	b.ReportMetric(sideBySide.millis(), "ssh-ms")
	b.ReportMetric(alone.millis(), "paint-ms")
	b.ReportMetric(float64(listed.peak)/1e6, "peak-MB")
	report(b, "list/ssh", listed.millis()/sideBySide.millis(), 1.3)
	const sameWithNoise = 1.1
	report(b, "paint-down/paint", withMute.millis()/alone.millis(), sameWithNoise)
}

// timeFirstPaint times code history from its start to its first row.
func timeFirstPaint(b *testing.B, c *corpus, bin string, timed *job) {
	cmd := c.command([]string{filepath.Join(bin, "code"), "history"})
	cmd.Env = append(cmd.Env, "TERM=xterm-256color")
	start := time.Now()
	terminal, err := testkit.StartTerminal(cmd, 120, 35, "")
	check(b, err)
	defer terminal.Close()
	row := regexp.MustCompile(`▌.*[0-9a-f]{8}`)
	if !testkit.Await(10*time.Second, func() bool { return row.MatchString(terminal.Raw()) }) {
		b.Fatalf("no row in:\n%s", terminal.Screen())
	}
	timed.times = append(timed.times, time.Since(start))
	check(b, terminal.Send("\x03"))
	testkit.Await(10*time.Second, terminal.Ended)
}
