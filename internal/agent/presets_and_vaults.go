package agent

import (
	"time"

	"ompkit/internal/sys/child"
)

// Tuner is an agent that takes presets, an advisor and a vault, and that can be asked which models a login serves.
// It has to be asked, because it silently falls back on another model.
type Tuner interface {
	Agent

	// Roles returns the roles for which it has models, the default one first. A user's config can add more.
	Roles() []string
	// Overlay returns the settings for one session: the model of each role that they set, and their text or nil.
	Overlay(preset map[string]string, choice Choice, advisor *bool) (roles map[string]string, content []byte)
	// ProjectBrokers returns the ways in which projects would choose where a command gets its logins.
	ProjectBrokers(request Request, command child.Command) []ProjectBroker

	// SplitLevel takes the thinking level off a selector such as "acme/one:low".
	SplitLevel(selector string) (model, level string)
	// Levels returns the thinking levels that a model has, or all there are if it is not among the models.
	Levels(models []Model, selector string) []string
	// WithoutModel returns the user's arguments other than those that choose a model.
	WithoutModel(args []string) []string

	// WantedModel returns the model that a launch is meant to run on, given what was chosen and the overlay's roles.
	// It reports false if the arguments bring a login of their own, which no listing knows of.
	WantedModel(args []string, chosen string, roles map[string]string) (string, bool)
	// RecordedModel returns the model that a resume of a file tries first, or "" if it records none.
	RecordedModel(path string) (string, error)
	// Misses reports whether the agent would silently take another model for a typed selector or a recorded one.
	// Given no models, it reports whether that can happen to the selector at all.
	Misses(models []Model, selector string, recorded bool) bool

	// Ask returns the command that puts a question in the account of a launch. If outside names a directory,
	// the command runs there and with nothing of the project's, so that none of the project's code runs.
	Ask(question Question, launch child.Command, outside string) child.Command
	// ParseModels reads the answer to AskModels.
	ParseModels(answer []byte) ([]Model, error)
	// ParseUsage reads the answer to AskUsage.
	ParseUsage(answer []byte) ([]Limit, error)
}

// Question is something that a Tuner can be asked.
type Question string

// A Tuner can be asked which models an account has, and how much of its quotas it has used.
const (
	AskModels Question = "models"
	AskUsage  Question = "usage"
)

// Model is a model that an account has a login for.
type Model struct {
	Provider      string   `json:"provider"`
	ID            string   `json:"id"`
	Selector      string   `json:"selector"`
	Name          string   `json:"name"`
	ContextWindow float64  `json:"contextWindow"`
	Thinking      []string `json:"thinking"`
}

// Limit is one quota of one provider of models.
type Limit struct {
	Provider, Label string
	// Used is a fraction, or -1 if that is not known. Amount is then what is known instead.
	Used   float64
	Amount string
	Resets time.Time
}

// ProjectBroker is a project's say in where an agent gets its logins.
type ProjectBroker struct {
	Dir string
	// Summary says what the project does, and holds no secret.
	Summary string
	// Content is all that the user's consent depends on.
	Content string
}
