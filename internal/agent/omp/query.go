package omp

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"
)

// The questions that OMP can be asked.
const (
	AskModels = "models"
	AskUsage  = "usage"
)

// Query returns the arguments and variables that ask OMP a question in the account of a launch that has these arguments.
func Query(launch []string, question string) (args []string, set map[string]string) {
	parsed := Parse(launch)
	// The profile counts only ahead of the subcommand, and the rest only after it.
	args = slices.Concat(parsed.Only("--profile").Words(), []string{question, "--json"})
	if question == AskModels {
		args = append(args, parsed.Only("--config", "--extension", "-e", "--no-extensions").Words()...)
	}
	// A broker's answer is otherwise kept for an hour, and would hide that it is down.
	return args, map[string]string{brokerCacheVar: "0"}
}

var errAnswer = errors.New("its answer is not the JSON that was expected")

// ParseModels reads the answer to AskModels.
func ParseModels(answer []byte) ([]Model, error) {
	var parsed struct {
		Models *[]Model `json:"models"`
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

// Limit is one quota of one provider.
type Limit struct {
	Provider, Label string
	Used            float64 // as a fraction, or -1 if that is not known
	Amount          string  // what is known instead
	Resets          time.Time
}

// ParseUsage reads the answer to AskUsage, in which any value may be absent.
func ParseUsage(answer []byte) (limits []Limit, err error) {
	reports := gjson.GetBytes(answer, "reports")
	if !gjson.ValidBytes(answer) || !reports.IsArray() {
		return nil, errAnswer
	}
	for _, report := range reports.Array() {
		for _, limit := range report.Get("limits").Array() {
			l := Limit{Provider: report.Get("provider").Str, Label: cmp.Or(limit.Get("label").Str, limit.Get("window.label").Str)}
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
