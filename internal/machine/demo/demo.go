// Package demo makes up a few days' sessions, to try the launcher on. They exist
// only in memory, below a home directory that is not the user's.
package demo

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ompkit/internal/adapter"
	"ompkit/internal/agent/all"
	"ompkit/internal/config"
	"ompkit/internal/launch"
	"ompkit/internal/launch/recipe"
	"ompkit/internal/machine"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/repo"
)

const (
	// Home is the home directory of the made-up user.
	Home = "/demo"
	day  = 24 * time.Hour
)

type sample struct {
	provider, profile, id string
	title, dir, branch    string
	age                   time.Duration
	prompt                string
}

// samples are in order of rank for a user in src/shop.
var samples = []sample{
	{"omp", "", "01a2ca6f-9a79-76c0-b980-5d1c7e20b4f3",
		"Retry failed payments with backoff", "src/shop", "", 4 * time.Minute,
		"A payment that times out is lost. Retry it with backoff, but never charge twice."},
	{"claude", "", "5b8e02d1-7a44-4c0e-8d3b-19c6e07a52f8",
		"", "src/shop", "fix/checkout", 20 * time.Minute, scriptedPrompt},
	{"claude", "", "90c7f3ae-2b6d-4e19-a5c8-7f21d4b8e6a0",
		"", "src/shop", "fix/checkout", 35 * time.Minute, scriptedPrompt},
	{"claude", "", "c41f9b7e-52d0-4a8e-9c11-08be3f6a91d2",
		"Fix the flaky checkout test", "src/shop", "fix/checkout", 50 * time.Minute,
		"The checkout test is flaky on CI. Find out why."},
	{"codex", "", "01a2c9e1-3bfc-7343-9b08-e2a47c0d56b8",
		"Review the cart refactor", "src/shop", "cart", 5 * time.Hour,
		"Review the cart refactor. Does a coupon still apply when the cart is merged at login?"},
	{"omp", "work", "01a2c1d4-6125-7723-8304-91f0a3c87e45",
		"Rotate the staging credentials", "src/shop", "", 2 * day,
		"Rotate the staging credentials for the payment gateway."},
	{"codex", "", "01a2b877-72a9-7332-a798-6b3d5f19c2e0",
		"", "src/shop/api", "main", 4 * day,
		"Why does the orders endpoint time out for large carts?"},
	{"claude", "", "7d20e6aa-1c39-4f75-b6d4-44c9e1b2f07a",
		"Index products by trigram", "src/shop-search", "search", 26 * day,
		"Searching for products is slow. Try a trigram index."},
	{"claude", "work", "e9b3507c-8f46-4d21-a0e7-d75a28e4630b",
		"Upgrade the cluster to 1.34", "src/infra", "main", 26 * time.Hour,
		"Upgrade the cluster to 1.34, one pool at a time."},
	{"omp", "", "01a29f02-cc7f-74cf-bea8-2c86b90ad1f9",
		"翻訳ファイルの整理", "src/docs", "", 9 * day,
		"使われていない翻訳ファイルを整理してください。"},
	{"codex", "", "01a26a10-f69e-7570-9cb2-a05e74f3b8c6",
		"Port the prompt to fish", "dotfiles", "master", 70 * day,
		"Port my zsh prompt to fish."},
}

// scriptedPrompt is that of the samples that a script has started.
const scriptedPrompt = "Write a commit message for the staged changes."

// Demo is the machine.Machine that has the samples.
type Demo struct {
	Rows []session.Row
	// Now is the time at which the samples have their ages.
	Now time.Time

	// began is when the open samples took their first step.
	began   time.Time
	here    *repo.Place
	planner *launch.Planner
}

// New returns the samples as they would be at a given time, on a machine whose agents take a while to answer.
func New(now time.Time, delay time.Duration) (*Demo, error) {
	adapters, err := adapter.Builtin()
	if err != nil {
		return nil, err
	}
	agents, err := all.From(adapters)
	if err != nil {
		return nil, err
	}
	d := &Demo{Now: now, began: time.Now(), here: place("src/shop")}
	env := environ.New(d.here.Path, map[string]string{"HOME": Home})
	cfg, err := config.Parse("config.toml", settings, env, agents.ForConfig())
	if err != nil {
		return nil, err
	}
	set := roots.Resolve(env, cfg, agents.Listed(), roots.Selector{})
	d.planner = launch.NewPlanner(cfg, agents, set, system{d, delay})

	var sessions []*session.Session
	for _, sample := range samples {
		s := sample.session(sample.root(set), now)
		sessions = append(sessions, s)
		d.Rows = append(d.Rows, session.NewRow(s, place(sample.dir), d.here))
	}
	session.Abbreviate(sessions)
	return d, nil
}

// List returns the samples.
func (d *Demo) List() (*machine.Listing, error) {
	never := func([]*session.Session) bool { return false }
	watch := func(context.Context) machine.Outdated { return never }
	return &machine.Listing{Rows: d.Rows, Here: d.here, Target: d.Target, Reader: reader{}, Watch: watch}, nil
}

// Absent returns nil, since the samples are all on one machine.
func (*Demo) Absent() []machine.Absence { return nil }

// Planner returns a planner that runs nothing.
func (d *Demo) Planner() *launch.Planner { return d.planner }

// Target returns a sample as something to plan a launch for.
func (d *Demo) Target(s *session.Session) launch.Target {
	row := d.Rows[slices.IndexFunc(d.Rows, func(row session.Row) bool { return row.Session == s })]
	return launch.Target{Row: row, Recipe: d.Recipe(s)}
}

// Recipe returns a recipe for the sample that works on a cluster, and none for the others.
func (*Demo) Recipe(s *session.Session) recipe.Found {
	if s.Agent != "claude" || s.Root().Profile != "work" {
		return recipe.Found{}
	}
	flags := []recipe.Flag{{Flag: "--disallowedTools", Values: []string{"Bash(kubectl delete:*)"}}}
	return recipe.Found{Recipe: &recipe.Recipe{Flags: flags}, Path: Home + "/recipe.json"}
}

func (s sample) root(set *roots.Set) *roots.Root {
	return set.Roots[slices.IndexFunc(set.Roots, func(root *roots.Root) bool {
		return root.Agent == s.provider && root.Profile == cmp.Or(s.profile, roots.DefaultProfile)
	})]
}

func (s sample) session(root *roots.Root, now time.Time) *session.Session {
	updated := now.Add(-s.age)
	created := updated.Add(-40 * time.Minute)
	bucket := "-" + strings.ReplaceAll(s.dir, "/", "-")
	started := created.Format("2006-01-02T15-04-05")
	file := map[string]string{
		"omp":    fmt.Sprintf("%s/%s_%s.jsonl", bucket, started, s.id),
		"claude": fmt.Sprintf("projects/-demo%s/%s.jsonl", bucket, s.id),
		"codex":  fmt.Sprintf("sessions/%s/rollout-%s-%s.jsonl", created.Format("2006/01/02"), started, s.id),
	}[s.provider]
	headless := session.Unknown
	if s.prompt == scriptedPrompt {
		headless = session.Yes
	}
	var expiry session.Expiry
	if s.provider == "claude" {
		retention := session.Retention{Days: 30, Setting: "cleanupPeriodDays", File: root.Dir + "/settings.json"}
		expiry = retention.ExpiryOf(updated, updated)
	}
	return &session.Session{
		Expiry:   expiry,
		Size:     182_000,
		Headless: headless,
		Agent:    s.provider,
		ID:       s.id,
		Title:    s.title,
		Recorded: session.Recorded[string]{Cwd: filepath.Join(Home, s.dir), Branch: s.branch},
		Created:  created,
		Updated:  updated,
		Path:     filepath.Join(root.Dir, file),
		Roots:    []*roots.Root{root},
	}
}

// place says where a sample's directory is; shop-search is a worktree of shop.
func place(dir string) *repo.Place {
	worktree := filepath.Join(Home, strings.TrimSuffix(dir, "/api"))
	main := strings.TrimSuffix(worktree, "-search")
	return &repo.Place{
		Path:     filepath.Join(Home, dir),
		State:    repo.Present,
		Repo:     main,
		Worktree: worktree,
		GitDir:   main + "/.git",
	}
}
