package demo

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"ompkit/internal/agent"
	"ompkit/internal/launch"
	"ompkit/internal/session"
	"ompkit/internal/sys/child"
)

const settings = `
[[roots]]
provider = "claude"
name = "work"
home = "~/.claude-work"

[[roots]]
provider = "omp"
name = "work"
home = "~/.omp-work"

[presets.cheap]
default = "anthropic/claude-haiku-4-5:low"
task = "openai/gpt-5-mini"

[presets.deep]
default = "anthropic/claude-opus-4-5:high"
plan = "openai/gpt-5:high"
task = "anthropic/claude-sonnet-4-5"
smol = "anthropic/claude-haiku-4-5"

[vaults.work]
broker_url = "http://vault.example.com"
token_file = "~/.config/omp/work.token"

[vaults.offline]
broker_url = "http://offline.example.com"
token_file = "~/.config/omp/offline.token"
`

// The work vault has no Anthropic login, and only it has Google's, so that either can stop a resume.
var (
	commonModels = []string{
		"openai/gpt-5", "openai/gpt-5-mini", "openai/gpt-5-nano",
		"openrouter/qwen/qwen3-coder", "openrouter/moonshotai/kimi-k2",
	}
	ownModels  = []string{"anthropic/claude-opus-4-5", "anthropic/claude-sonnet-4-5", "anthropic/claude-haiku-4-5"}
	workModels = []string{"google/gemini-2.5-pro", "google/gemini-2.5-flash"}
)

// system is a launch.System that has every listed agent, and runs nothing.
type system struct {
	demo  *Demo
	delay time.Duration
}

func (s system) Confirm(chosen *session.Session) (launch.Target, error) {
	return s.demo.Target(chosen), nil
}

func (system) RecordedModel(_ agent.Tuner, path string) (string, error) {
	if strings.Contains(path, "-work/") {
		return workModels[0], nil
	}
	return ownModels[1], nil
}

func (s system) Find(program string) (string, error) {
	for _, a := range s.demo.planner.Agents {
		if !a.Adapter().HasSessions() && slices.Contains(a.Programs(), program) {
			return "", errors.New(program + " is not part of the demo")
		}
	}
	return program, nil
}

func (system) Check(child.Command) error { return nil }

func (s system) Ask(ctx context.Context, c child.Command) ([]byte, error) {
	select {
	case <-time.After(s.delay):
		return s.demo.answer(c)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// answer returns what OMP would print for a question, in the vault that the command's variables name.
func (d *Demo) answer(c child.Command) ([]byte, error) {
	models := slices.Concat(ownModels, commonModels)
	variables := fmt.Sprint(c.Set)
	switch {
	case strings.Contains(variables, "offline.example.com"):
		return nil, errors.New("the broker refused the connection")
	case strings.Contains(variables, "vault.example.com"):
		models = slices.Concat(workModels, commonModels)
	}
	if slices.Contains(c.Argv, string(agent.AskUsage)) {
		provider, _, _ := strings.Cut(models[0], "/")
		return d.usageAnswer(provider), nil
	}
	return modelsAnswer(models), nil
}

// usageAnswer returns made-up quotas for a provider and for OpenAI.
func (d *Demo) usageAnswer(provider string) []byte {
	limit := func(label string, used float64, resets time.Duration) string {
		const format = `{"label":%q,"amount":{"usedFraction":%g},"window":{"resetsAt":%d}}`
		return fmt.Sprintf(format, label, used, d.Now.Add(resets).UnixMilli())
	}
	const format = `{"reports":[{"provider":%q,"limits":[%s,%s]},{"provider":"openai","limits":[%s]}]}`
	return fmt.Appendf(nil, format, provider,
		limit("5 hours", 0.38, 150*time.Minute),
		limit("7 days", 0.81, 3*day+time.Hour),
		limit("5 hours", 0.07, 270*time.Minute))
}

// modelsAnswer returns the list of the models with some selectors.
func modelsAnswer(selectors []string) []byte {
	const format = `{"provider":%q,"id":%q,"selector":%q,"contextWindow":200000,"thinking":["low","medium","high"]}`
	var models []string
	for _, selector := range selectors {
		provider, id, _ := strings.Cut(selector, "/")
		models = append(models, fmt.Sprintf(format, provider, id, selector))
	}
	return []byte(`{"models":[` + strings.Join(models, ",") + `]}`)
}
