package roots

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/state"
)

const rememberedVersion = 1

// remembered is a root that code has launched into. Each has a file of its own, so that two launches cannot lose one.
type remembered struct {
	Version int               `json:"version"`
	Agent   string            `json:"provider"`
	Profile string            `json:"profile"`
	Dir     string            `json:"dir"`
	Home    string            `json:"home"`
	Unowned bool              `json:"unowned"`
	Account rememberedAccount `json:"account"`
}

// rememberedAccount is the stored form of an Account.
type rememberedAccount struct {
	Dir     string            `json:"dir"`
	Profile string            `json:"profile"`
	Env     map[string]string `json:"env"`
}

func rememberedDir(env environ.Env) string { return filepath.Join(env.StateDir(), "roots") }

// Remember has later runs find a root that only this run's flag or variable leads to.
func (s *Set) Remember(env environ.Env, root *Root) error {
	if !root.isFleeting() {
		return nil
	}
	for _, known := range s.Roots {
		if !known.isFleeting() && known.covers(root) {
			return nil
		}
	}
	r := remembered{
		Version: rememberedVersion,
		Agent:   root.Agent,
		Profile: root.Profile,
		Dir:     root.Dir,
		Home:    root.Home,
		Unowned: root.Unowned,
		Account: rememberedAccount(root.Account),
	}
	return state.Write(rememberedPath(env, root), r)
}

// isFleeting reports whether the root was found through a flag or a variable, which a later run may not have.
func (r *Root) isFleeting() bool { return r.Origin == FromFlag || strings.HasPrefix(r.Origin, "$") }

// covers reports whether the root already lists the sessions of another, so that the other need not be remembered.
func (r *Root) covers(other *Root) bool {
	if r.Agent != other.Agent || r.Only != nil {
		return false
	}
	if r.Home != "" && filepath.Dir(other.Dir) == r.Dir {
		return true
	}
	return r.Dir == other.Dir && (other.Unowned || r.Account.Dir == other.Account.Dir)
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
		root, err := readRemembered(path)
		if err != nil {
			unusable(path, "its record cannot be used: "+files.Cause(err))
			continue
		}
		if files.MayExist(root.Dir) {
			found = append(found, root)
		}
	}
	return found
}

// readRemembered returns the root that a file describes.
func readRemembered(path string) (*Root, error) {
	r, err := state.Read[remembered](path, rememberedVersion)
	if err != nil {
		return nil, err
	}
	if !filepath.IsAbs(r.Dir) || !filepath.IsAbs(r.Account.Dir) || r.Home != "" && !filepath.IsAbs(r.Home) {
		return nil, errors.New("it has a path that is not absolute")
	}
	// A directory may since have become a link, and trust goes by where that leads.
	root := &Root{
		Agent:   r.Agent,
		Profile: r.Profile,
		Origin:  FromLaunch,
		Dir:     files.Canonical(r.Dir),
		Account: Account(r.Account),
		Unowned: r.Unowned,
	}
	root.Account.Dir = files.Canonical(r.Account.Dir)
	if r.Home != "" {
		root.Home = files.Canonical(r.Home)
	}
	return root, nil
}
