package omp

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ompkit/internal/agent"
	"ompkit/internal/sys/environ"
)

func TestFindNeverGuesses(t *testing.T) {
	var models []agent.Model
	for _, selector := range []string{
		"mock/gamma-2-mini", "mock/opus-4-5", "ollama/llama3", "ollama/qwen:max", "openrouter/acme/one",
		"vertex/opus@default",
	} {
		_, id, _ := strings.Cut(selector, "/")
		models = append(models, agent.Model{Selector: selector, ID: id})
	}
	for selector, want := range map[string]bool{
		"mock/gamma-2-mini":                      true,
		"MOCK/Opus-4.5:high":                     true,
		"ollama/qwen:max":                        true,
		"vertex/opus@default:low":                true,
		"acme/one":                               true,
		"openrouter/acme/one:nitro":              true,
		"openrouter/acme/one-20260101:floor:low": true,
		"openrouter/acme/one@cerebras:high":      true,
		"mock/gamma-2":                           false,
		"other/opus-4-5":                         false,
		"ollama/llama3:70b":                      false,
		"openrouter/acme/two:nitro":              false,
		"":                                       false,
	} {
		if got := findModel(models, selector, true) != nil; got != want {
			t.Errorf("%q is found: %t", selector, got)
		}
	}
}

func TestRecordedModel(t *testing.T) {
	change := func(id, parent, role, model string) string {
		const format = `{"type":"model_change","id":%q,"parentId":%q,"role":%q,"model":%q}`
		return fmt.Sprintf(format, id, parent, role, model)
	}
	reply := func(id, parent, model string) string {
		const format = `{"type":"message","id":%q,"parentId":%q,` +
			`"message":{"role":"assistant","provider":"m","model":%q}}`
		return fmt.Sprintf(format, id, parent, model)
	}
	first := `{"type":"model_change","id":"1","parentId":null,"model":"m/first"}`
	for name, test := range map[string]struct {
		entries []string
		want    string
	}{
		"nothing recorded": {nil, ""},
		"a change beats a reply": {
			[]string{first, reply("2", "1", "downgraded")},
			"m/first",
		},
		"a reply stands in": {
			[]string{reply("1", "", "old"), reply("2", "1", "new")},
			"m/new",
		},
		"the newest change's role": {
			[]string{first, change("2", "1", "smol", "m/small")},
			"m/small",
		},
		"back to the default": {
			[]string{change("1", "", "smol", "m/small"), change("2", "1", "default", "m/big")},
			"m/big",
		},
		"a fallback does not count": {
			[]string{first, change("2", "1", "smol", "m/small"), change("3", "2", "fallback", "m/spare")},
			"m/first",
		},
		"an abandoned branch": {
			[]string{first, change("2", "1", "default", "m/undone"), reply("3", "1", "first")},
			"m/first",
		},
		"a torn entry": {
			[]string{first, strings.TrimSuffix(change("2", "1", "default", "m/torn"), "}")},
			"m/first",
		},
	} {
		path := filepath.Join(t.TempDir(), "session.jsonl")
		content := `{"type":"session","id":"s"}` + "\r\n" + strings.Join(test.entries, "\n")
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		if got, err := (Agent{}).RecordedModel(path); got != test.want || err != nil {
			t.Errorf("%s: got %q, %v, want %q", name, got, err, test.want)
		}
	}
}

func TestBucketIsNamedAsOMPNamesIt(t *testing.T) {
	t.Setenv("TMPDIR", "/scratch")
	env := environ.New("/", map[string]string{"HOME": "/users/me"})
	for dir, want := range map[string]string{
		"/users/me":         "-",
		"/users/me/src/a:b": "-src-a-b",
		"/scratch":          "-tmp",
		"/scratch/x":        "-tmp-x",
		"/users/me2":        "--users-me2--",
	} {
		if got := bucket(dir, env); got != want {
			t.Errorf("%s: got %s, want %s", dir, got, want)
		}
	}
}
