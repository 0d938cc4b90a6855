//go:build realagents

package testscript

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

// layouts tell the agents' transcripts by their paths. Each is under the variable that makes a root of the pattern's
// first group. omp-sessions would not do, since it finds only the roots that it is told of.
var layouts = map[string]*regexp.Regexp{
	"CLAUDE_CONFIG_DIR":           regexp.MustCompile(`^(.*)/projects/[^/]+/([^/]+/subagents/)?[^/]+\.jsonl$`),
	"CODEX_HOME":                  regexp.MustCompile(`^(.*)/(archived_)?sessions/[\d/]*rollout-.*\.jsonl$`),
	"COPILOT_HOME":                regexp.MustCompile(`^(.*)/session-state/[^/]+/events\.jsonl$`),
	"GEMINI_CLI_HOME":             regexp.MustCompile(`^(.*)/\.gemini/tmp/[^/]+/chats/.*\.jsonl$`),
	"QWEN_HOME":                   regexp.MustCompile(`^(.*)/projects/[^/]+/(chats|subagents/[^/]+)/[^/.]+\.jsonl$`),
	"PI_CODING_AGENT_SESSION_DIR": regexp.MustCompile(`^(.*)/\d{4}-[\dT-]+Z_.*\.jsonl$`),
}

// refuseUnsupported returns an error unless every session and sub-agent below a directory can be read, and gives no
// unsupported event.
func refuseUnsupported(bin, dir string) error {
	// The script's own config and variables play no part, so that they cannot hide a session.
	emptyHome := "HOME=" + filepath.Join(dir, ".reader")
	var faults []error
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) { // An agent's daemon may still be clearing up.
			return nil
		}
		for variable, layout := range layouts {
			if match := layout.FindStringSubmatch(path); match != nil {
				faults = append(faults, checkTranscript(bin, path, emptyHome, variable+"="+match[1]))
			}
		}
		return err
	})
	return errors.Join(err, errors.Join(faults...))
}

func checkTranscript(bin, path string, env ...string) error {
	var stderr bytes.Buffer
	tail := exec.Command(filepath.Join(bin, "omp-tail"), "--no-follow", path)
	tail.Env = env
	tail.Stderr = &stderr
	events, err := tail.Output()
	if err != nil {
		return fmt.Errorf("%s: %w: %s", path, err, &stderr)
	}
	var unsupported []string
	for event := range strings.Lines(string(events)) {
		if gjson.Get(event, "type").Str == "unsupported" {
			unsupported = append(unsupported, gjson.Get(event, "text").Str)
		}
	}
	if len(unsupported) > 0 {
		return fmt.Errorf("%s: unsupported: %s", path, strings.Join(unsupported, ", "))
	}
	return nil
}

// testUnsupportedFails shows that a script which asks for no such check still fails for a record that the adapter
// does not know, in each kind of transcript.
func testUnsupportedFails(t *testing.T, p testscript.Params) {
	for name, files := range map[string]string{
		"Claude":           ".claude/projects/*/1111*.jsonl",
		"Claude sub-agent": ".claude/projects/*/*/subagents/agent-*.jsonl",
		"Codex":            ".codex/archived_sessions/*.jsonl",
		"Codex sub-agent":  ".codex/sessions/*/*/*/*89fc01.jsonl",
		"OMP":              "custom-sessions/*.jsonl",
		"OMP sub-agent":    ".omp/agent/sessions/*/*/Counter.jsonl",
		"pi":               "2026-01-01T00-00-00-000Z_pi.jsonl",
	} {
		t.Run(name, func(t *testing.T) {
			script := filepath.Join(t.TempDir(), "drift.txtar")
			text := "samples\ncp $TESTDATA/pi/sample.jsonl 2026-01-01T00-00-00-000Z_pi.jsonl\n" +
				`exec sh -c 'echo "{\"type\":\"novelty\"}" | tee -a ` + files + "'\n"
			if err := os.WriteFile(script, []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
			p.Files = []string{script}
			var result verdict
			testscript.RunT(&result, p)
			if !regexp.MustCompile(`unsupported: .* novelty`).MatchString(result.failure) {
				t.Errorf("the script's failure is %q\n%s", result.failure, result.log)
			}
		})
	}
}

// verdict is a testscript.T that keeps a script's failure to itself.
type verdict struct{ failure, log string }

func (v *verdict) Run(_ string, script func(testscript.T)) {
	var running sync.WaitGroup
	running.Go(func() { script(v) })
	running.Wait()
}

func (v *verdict) Fatal(args ...any) {
	v.failure = fmt.Sprint(args...)
	v.FailNow()
}

func (v *verdict) Log(args ...any) { v.log += fmt.Sprint(args...) }
func (v *verdict) FailNow()        { runtime.Goexit() }
func (v *verdict) Skip(...any)     { runtime.Goexit() }
func (v *verdict) Parallel()       {}
func (v *verdict) Verbose() bool   { return false }
