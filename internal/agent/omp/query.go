package omp

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"ompkit/internal/agent"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/child"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"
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
	if launch.Overlay != nil { // It does not exist yet, and has no say in what is served.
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
			l := agent.Limit{Provider: report.Get("provider").Str, Label: cmp.Or(limit.Get("label").Str, limit.Get("window.label").Str)}
			if l.Used = usedFraction(limit.Get("amount")); l.Used < 0 && limit.Get("amount.used").Type == gjson.Number {
				l.Amount = limit.Get("amount.used").String() + " " + limit.Get("amount.unit").Str
			}
			if resets := limit.Get("window.resetsAt").Int(); resets > 0 {
				l.Resets = time.UnixMilli(resets)
			}
			limits = append(limits, l)
		}
	}
	return limits, nil
}

func usedFraction(amount gjson.Result) float64 {
	has := func(key string) bool { return amount.Get(key).Type == gjson.Number }
	switch used := amount.Get("used").Num; {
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
