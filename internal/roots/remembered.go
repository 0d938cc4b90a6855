package roots

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/state"
)

const rememberedVersion = 1

// remembered is a root that code has launched into. Each has a file of its own, so that two launches cannot lose one.
type remembered struct {
	Version int    `json:"version"`
	Agent   string `json:"provider"`
	Profile string `json:"profile"`
	Dir     string `json:"dir"`
	Home    string `json:"home"`
	Unowned bool   `json:"unowned"`
	Account struct {
		Dir     string            `json:"dir"`
		Profile string            `json:"profile"`
		Env     map[string]string `json:"env"`
	} `json:"account"`
}

func rememberedDir(env environ.Env) string { return filepath.Join(env.StateDir(), "roots") }

// Remember has later runs find a root that only this run's flag or variable leads to.
func (s *Set) Remember(env environ.Env, root *Root) error {
	fleeting := func(root *Root) bool { return root.Origin == FromFlag || strings.HasPrefix(root.Origin, "$") }
	if !fleeting(root) || slices.ContainsFunc(s.Roots, func(known *Root) bool {
		covers := known.Home != "" && filepath.Dir(root.Dir) == known.Dir || known.Dir == root.Dir && (root.Unowned || known.Account.Dir == root.Account.Dir)
		return covers && known.Agent == root.Agent && !fleeting(known) && known.Only == nil
	}) {
		return nil
	}
	r := remembered{Version: rememberedVersion, Agent: root.Agent, Profile: root.Profile, Dir: root.Dir, Home: root.Home, Unowned: root.Unowned}
	r.Account.Dir, r.Account.Profile, r.Account.Env = root.Account.Dir, root.Account.Profile, root.Account.Env
	return state.Write(rememberedPath(env, root), r)
}

// rememberedPath names a root's file after its directory, and also after its agent if another has that directory too.
func rememberedPath(env environ.Env, root *Root) string {
	named := func(key string) string {
		return filepath.Join(rememberedDir(env), fmt.Sprintf("%.8x.json", sha256.Sum256([]byte(key))))
	}
	other, err := state.Read[remembered](named(root.Dir), rememberedVersion)
	if err == nil && other.Agent != root.Agent {
		return named(root.Agent + ":" + root.Dir)
	}
	return named(root.Dir)
}

// recall returns the remembered roots that are still there.
func recall(env environ.Env) (found []*Root) {
	unusable := func(path, reason string) {
		found = append(found, &Root{Origin: FromLaunch, Dir: path, Excluded: reason, Unreadable: true})
	}
	entries, err := os.ReadDir(rememberedDir(env))
	if err != nil && !files.Missing(err) {
		unusable(rememberedDir(env), files.Cause(err))
	}
	for _, entry := range entries {
		path := filepath.Join(rememberedDir(env), entry.Name())
		if entry.Name()[0] == '.' || filepath.Ext(path) != ".json" {
			continue
		}
		r, err := state.Read[remembered](path, rememberedVersion)
		if err == nil && (!filepath.IsAbs(r.Dir) || !filepath.IsAbs(r.Account.Dir) || r.Home != "" && !filepath.IsAbs(r.Home)) {
			err = errors.New("it has a path that is not absolute")
		}
		if err != nil {
			unusable(path, "its record cannot be used: "+files.Cause(err))
			continue
		}
		// A directory may since have become a link, and trust goes by where that leads.
		root := &Root{Agent: r.Agent, Profile: r.Profile, Origin: FromLaunch, Dir: files.Canonical(r.Dir), Account: Account(r.Account), Unowned: r.Unowned}
		if root.Account.Dir = files.Canonical(root.Account.Dir); r.Home != "" {
			root.Home = files.Canonical(r.Home)
		}
		if files.MayExist(root.Dir) {
			found = append(found, root)
		}
	}
	return found
}
