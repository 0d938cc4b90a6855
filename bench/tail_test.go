package bench

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ompkit/internal/testkit"
)

// sample is an agent's longest session among the scripts' data. Its records are short, which costs most for each byte.
type sample struct {
	agent string
	// glob finds the file in the scripts' data, and path is its place in a home if that is not the same.
	home, glob, path string
	// output matches up to where the output of a tool begins.
	output string
	// ids are the keys, other than uuid, whose values each copy of the sample must have of its own.
	ids []string
}

const ompOutput = `"toolName":"\w+","content":\[\{"type":"text","text":"`

var tailSamples = []sample{
	{
		agent: "claude", home: "home", glob: ".claude/projects/*/11111111-*.jsonl",
		output: `"tool_result","content":"|"stdout":"`,
	},
	{agent: "codex", home: "home", glob: ".codex/sessions/*/*/*/*b8d0ff.jsonl", output: `Output:\\n|"stdout":"`},
	{agent: "omp", home: "home", glob: ".omp/agent/sessions/*/*015b.jsonl", output: ompOutput},
	{agent: "pi", home: "pi", glob: "sample.jsonl", path: ".pi/agent/sessions/app/sample.jsonl", output: ompOutput},
	{agent: "gemini", home: "homes/gemini", glob: ".gemini/tmp/demo/chats/*11111111.jsonl", output: `Output: `},
	{
		agent: "copilot", home: "homes/copilot", glob: ".copilot/session-state/11111111-*/events.jsonl",
		output: `"result":\{"content":"`, ids: []string{"agentId", "toolCallId", "parentToolCallId"},
	},
	{agent: "qwen", home: "homes/qwen", glob: ".qwen/projects/*/chats/11111111-*.jsonl", output: `Output: `},
}

// toolOutput returns 4 KB of numbered source code, as the inside of a JSON string.
func toolOutput() string {
	lines := []string{
		`func (c *Cart) Total(rates map[string]float64) (Money, error) {`,
		`\tif err := c.check(\"total\"); err != nil {`,
		`\t\treturn Money{}, fmt.Errorf(\"cart %s: %w\\n\", c.ID, err)`,
		`\t}`,
		`\t// A discount applies before tax — never after it.`,
		``,
	}
	var text strings.Builder
	for i := 0; text.Len() < 4<<10; i++ {
		fmt.Fprintf(&text, `%6d\t%s\n`, i+1, lines[i%len(lines)])
	}
	return text.String()
}

// repeated is a home with one session, made of a sample's records over and over.
type repeated struct {
	*corpus
	path   string
	copies int
}

// repeat makes a session of a little more than size bytes, and so of one copy for a size of 0.
// It puts a text, which may be empty, ahead of each tool's output.
func repeat(b *testing.B, from sample, size int, output string) repeated {
	home := filepath.Join("../testscript/testdata", from.home)
	paths, _ := filepath.Glob(filepath.Join(home, from.glob))
	plain, err := os.ReadFile(paths[0])
	check(b, err)
	records := regexp.MustCompile(from.output).ReplaceAll(plain, []byte("${0}"+output))
	if len(records) < len(plain)+len(output) {
		b.Fatalf("%s's sample has no tool's output", from.agent)
	}
	r := repeated{corpus: &corpus{home: b.TempDir()}, copies: 1 + size/len(records)}
	r.makeProjects(b, 1)
	r.path = filepath.Join(r.home, cmp.Or(from.path, strings.TrimPrefix(paths[0], home)))
	check(b, os.MkdirAll(filepath.Dir(r.path), 0o777))
	for i := range r.copies {
		// Each copy gets IDs of its own, since a record that repeats another is not delivered.
		own := records
		for _, key := range append([]string{"uuid"}, from.ids...) {
			own = bytes.ReplaceAll(own, fmt.Appendf(nil, `%q:"`, key), fmt.Appendf(nil, `%q:"%d`, key, i))
		}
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

// replayLimit has a replay be five times as fast as jq.
const replayLimit = 0.2

// BenchmarkReplay reads a session of 100 MB, and the end of one.
func BenchmarkReplay(b *testing.B) {
	bin := testkit.Build(b)
	for _, sample := range tailSamples {
		b.Run(sample.agent, func(b *testing.B) { timeReplay(b, bin, sample, "") })
		b.Run(sample.agent+"-with-output", func(b *testing.B) { timeReplay(b, bin, sample, toolOutput()) })
	}
}

func timeReplay(b *testing.B, bin string, from sample, output string) {
	tiny := repeat(b, from, 0, output)
	large := repeat(b, from, 100e6, output)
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
	report(b, "replay/jq", replay.millis()/jq.millis(), replayLimit)
	report(b, "last-20/tiny", lastOfLarge.millis()/lastOfTiny.millis(), 3)
	report(b, "peak-MB", float64(replay.peak)/1e6, 64)
}

// BenchmarkDenseRecord replays a call whose input is nothing but tiny values.
func BenchmarkDenseRecord(b *testing.B) {
	bin := testkit.Build(b)
	peakFor := func(b *testing.B, size int) float64 {
		var jobs []*job
		for _, value := range []string{`0`, `{}`, `""`, `{"a":1}`} {
			session := repeat(b, tailSamples[0], 0, "")
			replay := session.tail(bin, "--no-follow")
			others := replay.events(b)
			values := strings.Repeat(value+",", size/len(value+",")) + value
			call := `{"type":"tool_use","name":"Plot","input":{"samples_to_plot":[` + values + `]}}`
			check(b, testkit.Append(session.path, []byte(`{"type":"assistant","message":{"content":[`+call+"]}}\n")))
			requireEvents(b, replay, others+1)
			jobs = append(jobs, replay)
		}
		measure(b, 1, jobs...)
		return float64(slices.MaxFunc(jobs, func(a, b *job) int { return cmp.Compare(a.peak, b.peak) }).peak)
	}
	b.Run("8MiB", func(b *testing.B) { report(b, "peak-MB", peakFor(b, 8<<20)/1e6, 128) })
	b.Run("32MiB", func(b *testing.B) { report(b, "peak/size", peakFor(b, 32<<20)/(32<<20), 12) })
}

// BenchmarkReplayTenfold shows how memory and time grow from 100 MB to 1 GB.
func BenchmarkReplayTenfold(b *testing.B) {
	bin := testkit.Build(b)
	eventsPerCopy := repeat(b, tailSamples[0], 0, "").tail(bin, "--no-follow").events(b)
	replayOf := func(size int) *job {
		session := repeat(b, tailSamples[0], size, "")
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
