package omp

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"ompkit/internal/adapter"
	"ompkit/internal/agent"
	"ompkit/internal/config"
)

// Roles returns the roles that are built into OMP.
func (Agent) Roles() []string {
	return []string{
		config.DefaultRole, "smol", "slow", "plan", "task", "vision", "commit", "tiny", "advisor",
		"memory", "image", "web", "speech", "dictation", "judge",
	}
}

var levels = []string{"off", "minimal", "low", "medium", "high", "xhigh", "max", "auto"}

// Dials returns OMP's flags, unless the adapter has others. Its models depend on the account, and have to be asked for.
func (a Agent) Dials() *adapter.Dials {
	dials := a.Spec.Dials
	if dials.Model.Flags == nil {
		dials.Model = adapter.Option{Flags: []string{"--model"}}
	}
	if dials.Thinking.Flags == nil {
		dials.Thinking = adapter.Option{Flags: []string{"--thinking"}, Values: levels}
	}
	return &dials
}

// Forwarded reads the arguments by OMP's grammar.
func (a Agent) Forwarded(argv []string) agent.Choice {
	args := a.Grammar().Parse(argv)
	model, _ := args.Last(a.Dials().Model.Flags...)
	model, level := splitLevel(strings.TrimSpace(strings.TrimPrefix(model, a.Dials().Model.Prefix)))
	if provider, _ := args.Last("--provider"); provider != "" && model != "" {
		model = provider + "/" + strings.TrimPrefix(model, provider+"/")
	}
	thinking, _ := args.Last(a.Dials().Thinking.Flags...)
	thinking = strings.TrimPrefix(thinking, a.Dials().Thinking.Prefix)
	return agent.Choice{Model: model, Thinking: cmp.Or(thinking, level)}
}

// WithoutModel also leaves out --provider, which is part of the choice.
func (a Agent) WithoutModel(argv []string) []string {
	return Join(a.Grammar().Parse(argv).Without(a.Dials().Model.Flags...).Without("--provider"))
}

// SplitLevel knows a level by its name, since a model's own name can have a colon too.
func (Agent) SplitLevel(selector string) (model, level string) { return splitLevel(selector) }

func splitLevel(selector string) (model, level string) {
	if i := strings.LastIndexByte(selector, ':'); i > 0 && slices.Contains(levels, selector[i+1:]) {
		return selector[:i], selector[i+1:]
	}
	return selector, ""
}

// Levels always has "off", and has "auto" for a model that can think at all.
func (a Agent) Levels(models []agent.Model, selector string) []string {
	all := slices.Clone(a.Dials().Thinking.Values)
	model := findModel(models, selector, true)
	if model == nil {
		return all
	}
	return slices.DeleteFunc(all, func(level string) bool {
		has := level == "off" || level == "auto" && len(model.Thinking) > 0 || slices.Contains(model.Thinking, level)
		return !has
	})
}

// WantedModel takes a role such as @smol for the model that the overlay gives it.
func (a Agent) WantedModel(args []string, chosen string, roles map[string]string) (string, bool) {
	if name, _ := splitLevel(chosen); strings.HasPrefix(name, "@") {
		chosen = cmp.Or(roles[name[1:]], chosen)
	}
	return chosen, !a.Grammar().Parse(args).Has("--api-key")
}

// Misses looks for a typed selector such as "openai/gpt-5" among the IDs of other providers too, as OMP does.
// A recorded selector has to match with its provider.
func (Agent) Misses(models []agent.Model, selector string, recorded bool) bool {
	return isExact(selector) && findModel(models, selector, !recorded) == nil
}

// isExact reports whether a selector claims to name one model. OMP refuses a loose
// name or a role that it cannot find, but takes a near miss for an exact one.
func isExact(selector string) bool {
	provider, id, found := strings.Cut(selector, "/")
	return found && provider != "pi" && !strings.HasPrefix(selector, "@") && !strings.Contains(id, "arn:")
}

var (
	// upstreamSuffix matches an ending such as "@cerebras", which chooses who serves a model.
	upstreamSuffix = regexp.MustCompile(`@[\w.-]+$`)
	// routingSuffix matches a date and endings such as ":nitro", which OpenRouter takes on any model that it lists.
	routingSuffix = regexp.MustCompile(`(-\d{8})?(:[\w-]+)*$`)
)

// foldModelName returns the form in which names are compared. OMP reads "4.5" and "4-5" alike.
func foldModelName(name string) string { return strings.ReplaceAll(strings.ToLower(name), ".", "-") }

// spellingsOf returns the names under which a selector's model may be listed, the most exact one first.
func spellingsOf(selector string) []string {
	withoutLevel, _ := splitLevel(selector)
	bare := upstreamSuffix.ReplaceAllString(withoutLevel, "")
	spellings := []string{selector, withoutLevel, bare}
	if strings.HasPrefix(foldModelName(bare), "openrouter/") {
		dated, _, _ := strings.Cut(bare, ":")
		undated := routingSuffix.ReplaceAllString(bare, "")
		spellings = append(spellings, dated, undated)
	}
	return spellings
}

// findModel returns the model that OMP takes an exact selector for, without guessing, or nil.
func findModel(models []agent.Model, selector string, byID bool) *agent.Model {
	for _, spelling := range spellingsOf(selector) {
		wanted := foldModelName(spelling)
		spelled := func(m agent.Model) bool {
			return foldModelName(m.Selector) == wanted || (byID && foldModelName(m.ID) == wanted)
		}
		if i := slices.IndexFunc(models, spelled); i >= 0 {
			return &models[i]
		}
	}
	return nil
}
