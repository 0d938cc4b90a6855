package omp

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"

	"ompkit/internal/agent"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/child"
)

// Ask runs in the directory that the launch would work in, where the project's settings and extensions have their say.
// OMP runs those extensions to answer, and Bun the project's preloads, as well as any that the arguments name.
func (a Agent) Ask(question agent.Question, launch child.Command, outside string) child.Command {
	args := a.Grammar().Parse(launch.Argv[1:])
	passed := args.Only("--no-extensions")
	dir := outside
	if outside == "" {
		passed = args.Only("--config", "--extension", "-e", "--no-extensions")
		dir = workingDirOf(launch)
	}
	if launch.Overlay != nil { // The overlay does not exist yet, and has no say in what is served.
		passed = slices.DeleteFunc(passed, func(arg arguments.Arg) bool { return arg.Value == launch.Overlay.Path })
	}

	// The profile counts only ahead of the subcommand, and the rest only after it.
	argv := slices.Concat(launch.Argv[:1], args.Only("--profile").Words(), []string{string(question), "--json"})
	if question == agent.AskModels {
		argv = append(argv, passed.Words()...)
	}
	// A broker's answer is otherwise kept for an hour, and would hide that it is down.
	set := map[string]string{brokerCacheVar: "0"}
	maps.Copy(set, launch.Set)
	return child.Command{Argv: argv, Dir: dir, Set: set, Unset: launch.Unset, Secrets: launch.Secrets}
}

// workingDirOf returns the directory that OMP will move to once a command has started it.
func workingDirOf(command child.Command) string {
	dir, _ := Parse(command.Argv[1:]).Last("--cwd")
	return cmp.Or(dir, command.Dir)
}

var errAnswer = errors.New("its answer is not the JSON that was expected")

// ParseModels reads the answer of omp models.
func (Agent) ParseModels(answer []byte) ([]agent.Model, error) {
	var parsed struct {
		Models *[]agent.Model `json:"models"`
	}
	if json.Unmarshal(answer, &parsed) != nil || parsed.Models == nil {
		return nil, errAnswer
	}
	models := *parsed.Models
	for i, m := range models {
		if m.Selector == "" {
			models[i].Selector = m.Provider + "/" + m.ID
		}
	}
	return models, nil
}

// ParseUsage reads the answer of omp usage, in which any value may be absent.
func (Agent) ParseUsage(answer []byte) (limits []agent.Limit, err error) {
	reports := gjson.GetBytes(answer, "reports")
	if !gjson.ValidBytes(answer) || !reports.IsArray() {
		return nil, errAnswer
	}
	for _, report := range reports.Array() {
		for _, limit := range report.Get("limits").Array() {
			limits = append(limits, parseLimit(report.Get("provider").Str, limit))
		}
	}
	return limits, nil
}

func parseLimit(provider string, entry gjson.Result) agent.Limit {
	limit := agent.Limit{
		Provider: provider,
		Label:    cmp.Or(entry.Get("label").Str, entry.Get("window.label").Str),
		Used:     usedFraction(entry.Get("amount")),
	}
	if used := entry.Get("amount.used"); limit.Used < 0 && used.Type == gjson.Number {
		limit.Amount = used.String() + " " + entry.Get("amount.unit").Str
	}
	if resets := entry.Get("window.resetsAt").Int(); resets > 0 {
		limit.Resets = time.UnixMilli(resets)
	}
	return limit
}

// usedFraction returns how much of a quota is used, or -1 if the amount does not tell.

func usedFraction(amount gjson.Result) float64 {
	has := func(key string) bool { return amount.Get(key).Type == gjson.Number }
	used := amount.Get("used").Num
	switch {
	case has("usedFraction"):
		return max(amount.Get("usedFraction").Num, 0)
	case has("used") && amount.Get("limit").Num > 0:
		return max(used/amount.Get("limit").Num, 0)
	case has("used") && amount.Get("unit").Str == "percent":
		return max(used/100, 0)
	case has("remainingFraction"):
		return max(1-amount.Get("remainingFraction").Num, 0)
	}
	return -1
}
