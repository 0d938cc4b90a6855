//go:build realagents

package testscript

import (
	"fmt"
	"io/fs"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"ompkit/internal/testkit"
)

// suite is a run of some directories of real/ with one installation of the agents first on PATH.
type suite struct {
	name string
	// provider is the agent that the scripts in real/every try. It and the name are the conditions that hold.
	provider string
	// prefix is the directory in which .ci/real-agents has installed that agent.
	prefix string
	dirs   []string
}

var suites = []suite{
	{name: "omp17", provider: "omp", prefix: "omp17", dirs: []string{"omp", "every"}},
	{name: "omp18", provider: "omp", prefix: "current", dirs: []string{"omp", "every"}},
	{name: "pi0", provider: "pi", prefix: "pi", dirs: []string{"pi", "every"}},
	{name: "pi1", provider: "pi", prefix: "pi1", dirs: []string{"pi", "every"}},
	{name: "claude", provider: "claude", prefix: "current", dirs: []string{"every"}},
	{name: "codex_plain", provider: "codex", prefix: "current", dirs: []string{"every"}},
	{name: "codex_code", provider: "codex", prefix: "current", dirs: []string{"every"}},
	{name: "opencode", provider: "opencode", prefix: "more", dirs: []string{"opencode"}},
	{name: "gemini", provider: "gemini", prefix: "more", dirs: []string{"gemini"}},
	{name: "copilot", provider: "copilot", prefix: "more", dirs: []string{"copilot"}},
	{name: "qwen", provider: "qwen", prefix: "more", dirs: []string{"qwen"}},
	{name: "others", prefix: "current", dirs: []string{"others"}},
}

// TestRealAgents runs the scripts in real/ against the agents themselves and a
// mock model. .ci/real-agents installs them, cuts off the network and calls it.
func TestRealAgents(t *testing.T) {
	if os.Getenv("OMPKIT_AGENTS") == "" {
		t.Fatal("OMPKIT_AGENTS is not set; run .ci/real-agents")
	}
	requireLoopbackOnly(t)
	hasOnlyLoopback = true
	patience = 2 * time.Minute
	commands["board"] = cmdBoard
	commands["configure"] = cmdConfigure
	commands["model"] = cmdModel
	commands["offered"] = cmdOffered
	commands["pane"] = cmdPane
	commands["recorded"] = cmdRecorded
	commands["requests"] = cmdRequests
	commands["served"] = cmdServed

	bin := testkit.Build(t)
	for _, s := range suites {
		t.Run(s.name, func(t *testing.T) { testscript.Run(t, s.params(t, bin)) })
	}
	t.Run("unsupported", func(t *testing.T) { testUnsupportedFails(t, suites[0].params(t, bin)) })
}

// params gives each of the suite's scripts a mock of its own, and fails it if it leaves an unsupported record behind.
func (s suite) params(t *testing.T, bin string) testscript.Params {
	p := params(t, "", bin, s.path(t))
	for _, dir := range s.dirs {
		scripts, _ := filepath.Glob(filepath.Join("real", dir, "*.txtar"))
		if len(scripts) == 0 {
			t.Fatalf("real/%s has no scripts", dir)
		}
		p.Files = append(p.Files, scripts...)
	}
	p.Condition = s.holds
	setup := p.Setup
	p.Setup = func(env *testscript.Env) error {
		env.Setenv("SUITE", s.name)
		env.Setenv("PROVIDER", s.provider)
		env.Setenv("PROVIDER_HOME", providerHomes[s.provider])
		env.Values[boardKey{}] = &board{}
		env.Values[panesKey{}] = &panes{byName: map[string]pane{}}
		env.Defer(func() {
			if err := refuseUnsupported(bin, env.WorkDir); err != nil {
				env.T().Fatal(err)
			}
		})
		startMock(env)
		return setup(env)
	}
	return p
}

// path returns a PATH with real/bin and the suite's own agent, and after it the current version of the others.
func (s suite) path(t *testing.T) string {
	own, err := filepath.Abs("real/bin")
	if err != nil {
		t.Fatal(err)
	}
	installed := func(prefix string) string {
		return filepath.Join(os.Getenv("OMPKIT_AGENTS"), prefix, "node_modules", ".bin")
	}
	return strings.Join([]string{own, installed(s.prefix), installed("current"), os.Getenv("PATH")}, ":")
}

// holds answers a script's condition. One that names no suite or provider is an error, or it would hide its line.
func (s suite) holds(condition string) (bool, error) {
	names := func(other suite) bool { return condition == other.name || condition == other.provider }
	if !slices.ContainsFunc(suites, names) {
		return false, fs.ErrInvalid
	}
	return names(s), nil
}

type mockKey struct{}

func startMock(env *testscript.Env) {
	mock := &mockModel{app: filepath.Join(env.WorkDir, "app")}
	server := httptest.NewServer(mock)
	mock.url = server.URL
	env.Values[mockKey{}] = mock
	env.Setenv("MOCK", server.URL)
	env.Defer(func() {
		server.CloseClientConnections()
		server.Close()
	})
}

func mockOf(ts *testscript.TestScript) *mockModel { return ts.Value(mockKey{}).(*mockModel) }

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

// providerHomes has each agent's default home, relative to $HOME.
var providerHomes = map[string]string{
	"omp": ".omp/agent", "claude": ".claude", "codex": ".codex", "pi": ".pi/agent",
	"opencode": ".local/share/opencode", "gemini": ".gemini", "copilot": ".copilot", "qwen": ".qwen",
}

// settings are each agent's files, by name relative to its home. {url} stands for the mock's address.
var settings = map[string]map[string]string{
	"opencode": opencodeSettings,
	"gemini":   geminiSettings,
	"copilot":  copilotSettings,
	"qwen":     qwenSettings,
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
		"settings.json": `{"defaultProvider": "mock", "defaultModel": "alpha", "quietStartup": true,
  "defaultProjectTrust": "always"}`,
	},
	"codex": {
		"config.toml": `model = "mock-model"
model_provider = "mock"
check_for_update_on_startup = false
# Without a network, sending these holds up each exit for five seconds.
analytics.enabled = false
model_providers.mock = { name = "mock", base_url = "{url}/v1", wire_api = "responses" }
projects."{home}/app".trust_level = "trusted"`,
	},
}

// configure PROVIDER HOME LABEL points one home of an agent at the mock, whose replies then name the label.
func cmdConfigure(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) == 3, "configure provider home label")
	home := filepath.Join(ts.Getenv("HOME"), args[1])
	ts.Check(os.MkdirAll(home, 0o777))
	values := strings.NewReplacer("{url}", mockOf(ts).url+"/"+args[2], "{home}", ts.Getenv("HOME"))
	for name, text := range settings[args[0]] {
		ts.Check(os.MkdirAll(filepath.Dir(filepath.Join(home, name)), 0o777))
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

// recorded REGEXP waits until a session holds that text. An agent may show a turn, or act on it, before it has
// written it, so a script waits here before it reads a running agent's session.
func cmdRecorded(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) == 1, "recorded regexp")
	cmdAwait(ts, false, []string{"sh", "-c", `omp-tail --grep "$1" -l </dev/null`, "sh", args[0]})
}

// requests makes stdout the lines that the mock has logged since the last call.
func cmdRequests(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) == 0, "requests")
	fmt.Fprint(ts.Stdout(), mockOf(ts).log.news())
}

// [!] offered HEARD TOOL checks whether the agent offered a tool in the turns since the last call that heard those
// words. Either form fails if there was no such turn.
func cmdOffered(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, len(args) == 2, "offered heard tool")
	news := mockOf(ts).offers.news()
	turns := 0
	for line := range strings.Lines(news) {
		tools, isWanted := strings.CutPrefix(line, args[0]+":")
		if !isWanted {
			continue
		}
		turns++
		if slices.Contains(strings.Fields(tools), args[1]) == neg {
			ts.Fatalf("the agent offered%s", tools)
		}
	}
	if turns == 0 {
		ts.Fatalf("no turn heard that; there were:\n%s", news)
	}
}
