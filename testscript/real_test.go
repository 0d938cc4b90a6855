//go:build realagents

package testscript

import (
	"fmt"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"ompkit/internal/testkit"
)

// TestRealAgents runs the scripts in real/ against the agents themselves and a
// mock model. .ci/real-agents installs them, cuts off the network and calls it.
func TestRealAgents(t *testing.T) {
	installed := os.Getenv("OMPKIT_AGENTS")
	if installed == "" {
		t.Fatal("OMPKIT_AGENTS is not set; run .ci/real-agents")
	}
	requireLoopbackOnly(t)
	patience = 2 * time.Minute
	commands["configure"] = cmdConfigure
	commands["requests"] = cmdRequests

	for _, suite := range []struct{ name, scripts, prefix string }{
		{"omp17", "real/omp", "omp17"},
		{"omp18", "real/omp", "current"},
		{"others", "real/others", "current"},
	} {
		t.Run(suite.name, func(t *testing.T) {
			path := filepath.Join(installed, suite.prefix, "node_modules", ".bin") + ":" +
				filepath.Join(installed, "pi", "node_modules", ".bin") + ":" + os.Getenv("PATH")
			p := params(t, suite.scripts, testkit.Build(t), path)
			p.Condition = func(name string) (bool, error) { return name == suite.name, nil }
			setup := p.Setup
			p.Setup = func(env *testscript.Env) error {
				mock := &mockModel{}
				server := httptest.NewServer(mock)
				mock.url = server.URL
				env.Values[mockKey{}] = mock
				env.Setenv("MOCK", server.URL)
				env.Defer(func() {
					server.CloseClientConnections()
					server.Close()
				})
				return setup(env)
			}
			testscript.Run(t, p)
		})
	}
}

// requireLoopbackOnly fails if there is a network, since the agents would call their vendors for updates and analytics.
func requireLoopbackOnly(t *testing.T) {
	interfaces, err := net.Interfaces()
	if err != nil {
		t.Fatal(err)
	}
	for _, link := range interfaces {
		if link.Flags&net.FlagUp != 0 && link.Flags&net.FlagLoopback == 0 {
			t.Fatalf("the network is reachable through %s; run .ci/real-agents", link.Name)
		}
	}
}

// settings are each agent's files, by name relative to its home. {url} stands for the mock's address.
var settings = map[string]map[string]string{
	"omp": {
		"models.yml": `providers: {mock: {baseUrl: "{url}", api: anthropic-messages, apiKey: made-up,
  models: [{id: alpha, contextWindow: 200000, maxTokens: 64000},
    {id: beta, reasoning: true, contextWindow: 200000, maxTokens: 64000},
    {id: gamma, reasoning: true, contextWindow: 200000, maxTokens: 64000},
    {id: gamma-2-mini, contextWindow: 200000, maxTokens: 64000}]},
  anthropic: {baseUrl: "{url}"}}`,
		"config.yml": `{setupVersion: 99, startup: {setupWizard: false, checkUpdate: false, quiet: true},
  modelRoles: {default: mock/alpha}}`,
	},
	"claude": {
		"settings.json": `{"apiKeyHelper": "echo made-up",
  "env": {"ANTHROPIC_BASE_URL": "{url}", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}}`,
	},
	"pi": {
		"models.json": `{"providers": {"mock": {"baseUrl": "{url}", "api": "anthropic-messages", "apiKey": "made-up",
  "models": [{"id": "alpha"}, {"id": "beta", "reasoning": true}]}}}`,
		"settings.json": `{"defaultProvider": "mock", "defaultModel": "alpha", "quietStartup": true}`,
	},
	"codex": {
		"config.toml": `model = "mock-model"
model_provider = "mock"
check_for_update_on_startup = false
model_providers.mock = { name = "mock", base_url = "{url}/v1", wire_api = "responses" }
projects."{home}/app".trust_level = "trusted"`,
	},
}

// configure PROVIDER HOME LABEL points one home of an agent at the mock, whose replies then name the label.
func cmdConfigure(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) == 3, "configure provider home label")
	home := filepath.Join(ts.Getenv("HOME"), args[1])
	ts.Check(os.MkdirAll(home, 0o777))
	mock := ts.Value(mockKey{}).(*mockModel)
	values := strings.NewReplacer("{url}", mock.url+"/"+args[2], "{home}", ts.Getenv("HOME"))
	for name, text := range settings[args[0]] {
		ts.Check(os.WriteFile(filepath.Join(home, name), []byte(values.Replace(text)+"\n"), 0o666))
	}
	if args[0] == "claude" {
		// Claude keeps this file beside its default home, and inside any other.
		path := filepath.Join(strings.TrimSuffix(home, "/.claude"), ".claude.json")
		state := fmt.Sprintf(`{"hasCompletedOnboarding": true, "theme": "dark", `+
			`"projects": {%q: {"hasTrustDialogAccepted": true}}}`, ts.Getenv("HOME")+"/app")
		ts.Check(os.WriteFile(path, []byte(state), 0o666))
	}
}

type mockKey struct{}

// requests makes stdout the lines that the mock has logged since the last call.
func cmdRequests(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) == 0, "requests")
	mock := ts.Value(mockKey{}).(*mockModel)
	log := mock.log.String()
	fmt.Fprint(ts.Stdout(), log[mock.reported:])
	mock.reported = len(log)
}
