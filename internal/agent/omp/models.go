package omp

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"ompkit/internal/adapter"
	"ompkit/internal/agent"
)

// DefaultRole is the role whose model a session talks to.
const DefaultRole = "default"

// Roles are OMP's own. A user's config can add more.
var Roles = []string{DefaultRole, "smol", "slow", "plan", "task", "vision", "commit", "tiny", "advisor"}

var dials = adapter.Dials{
	Model:    adapter.Option{Flags: []string{"--model"}},
	Thinking: adapter.Option{Flags: []string{"--thinking"}, Values: []string{"off", "minimal", "low", "medium", "high", "xhigh", "max", "auto"}},
}

// Dials returns OMP's flags. Its models depend on the account, and have to be asked for.
func (Agent) Dials() *adapter.Dials { return &dials }

// Forwarded reads the arguments by OMP's grammar.
func (Agent) Forwarded(argv []string) agent.Choice {
	args := Parse(argv)
	model, _ := args.Last("--model")
	model, level := SplitLevel(strings.TrimSpace(model))
	if provider, _ := args.Last("--provider"); provider != "" && model != "" {
		model = provider + "/" + strings.TrimPrefix(model, provider+"/")
	}
	thinking, _ := args.Last("--thinking")
	return agent.Choice{Model: model, Thinking: cmp.Or(thinking, level)}
}

// WithoutModel returns the arguments other than those that choose a model.
func WithoutModel(argv []string) []string {
	return Join(Parse(argv).Without("--model", "--provider"))
}

// SplitLevel takes the thinking level off a selector such as "acme/one:low".
func SplitLevel(selector string) (model, level string) {
	if i := strings.LastIndexByte(selector, ':'); i > 0 && slices.Contains(dials.Thinking.Values, selector[i+1:]) {
		return selector[:i], selector[i+1:]
	}
	return selector, ""
}

// Overlay is the settings that one session has over the user's own.
type Overlay struct {
	Roles    map[string]string `json:"modelRoles,omitempty"`
	Thinking string            `json:"defaultThinkingLevel,omitempty"`
	Advisor  struct {
		Enabled *bool `json:"enabled,omitzero"`
	} `json:"advisor,omitzero"`
}

// NewOverlay returns the overlay for a preset's roles. The default role is only ever
// the choice's, so that a preset does not reach a session that keeps its own model.
func NewOverlay(preset map[string]string, choice agent.Choice, advisor *bool) Overlay {
	o := Overlay{Roles: map[string]string{}}
	for role, model := range preset {
		if role != DefaultRole {
			o.Roles[role] = model
		}
	}
	if model, level := SplitLevel(choice.Model); model != "" {
		o.Roles[DefaultRole] = strings.TrimSuffix(model+":"+cmp.Or(choice.Thinking, level), ":")
	}
	if choice.Thinking != "off" { // which only the flag accepts
		o.Thinking = choice.Thinking
	}
	o.Advisor.Enabled = advisor
	return o
}

// Content returns the overlay as JSON, which is YAML too, or nil if it sets nothing.
func (o Overlay) Content() []byte {
	content, _ := json.Marshal(o, json.Deterministic(true)) // TOML and the screen give only valid text
	if string(content) == "{}" {
		return nil
	}
	return content
}

// Model is one that an account has a login for.
type Model struct {
	Provider      string   `json:"provider"`
	ID            string   `json:"id"`
	Selector      string   `json:"selector"`
	Name          string   `json:"name"`
	ContextWindow float64  `json:"contextWindow"`
	Thinking      []string `json:"thinking"`
}

// Levels returns the thinking levels that a model has, or all there are for one that is not known.
func (m *Model) Levels() []string {
	return slices.DeleteFunc(slices.Clone(dials.Thinking.Values), func(level string) bool {
		return m != nil && level != "off" && !slices.Contains(m.Thinking, level) && (level != "auto" || len(m.Thinking) == 0)
	})
}

// Exact reports whether a selector claims to name one model. OMP refuses a loose
// name or a role that it cannot find, but takes a near miss for an exact one.
func Exact(selector string) bool {
	provider, id, found := strings.Cut(selector, "/")
	return found && provider != "pi" && !strings.HasPrefix(selector, "@") && !strings.Contains(id, "arn:")
}

var (
	upstream = regexp.MustCompile(`@[\w.-]+$`)
	// OpenRouter takes ":nitro" and the like, and dates, on any model that it lists.
	routing = regexp.MustCompile(`(-\d{8})?(:[\w-]+)*$`)
)

// Find returns the model that OMP takes an exact selector for, without guessing, or nil.
func Find(models []Model, selector string) *Model { return find(models, selector, true) }

// Restores reports whether OMP gives a session its recorded model back. Unlike a typed
// "openai/gpt-5", a recorded one is not looked for among the IDs of other providers.
func Restores(models []Model, selector string) bool { return find(models, selector, false) != nil }

func find(models []Model, selector string, byID bool) *Model {
	// OMP reads "4.5" and "4-5" alike.
	fold := func(name string) string { return strings.ReplaceAll(strings.ToLower(name), ".", "-") }
	base, _ := SplitLevel(selector)
	spellings := []string{selector, base, upstream.ReplaceAllString(base, "")}
	if last := spellings[2]; strings.HasPrefix(fold(last), "openrouter/") {
		undated := routing.ReplaceAllString(last, "")
		dated, _, _ := strings.Cut(last, ":")
		spellings = append(spellings, dated, undated)
	}
	for _, spelling := range spellings {
		spelled := func(m Model) bool { return fold(m.Selector) == fold(spelling) || byID && fold(m.ID) == fold(spelling) }
		if i := slices.IndexFunc(models, spelled); i >= 0 {
			return &models[i]
		}
	}
	return nil
}
