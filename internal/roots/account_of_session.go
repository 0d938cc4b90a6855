package roots

import (
	"path/filepath"
	"slices"
	"strings"
)

// Several roots can reach one file. This file decides which of them lists it, and whose account it is resumed with.

// Reach is one way from a root to a file.
type Reach struct {
	Root *Root
	// Linked says that a symlink was followed somewhere below the root.
	Linked bool
}

// Prefers reports whether a file is to be listed under a root that was found later than another.
// The root that was asked for comes first, and then the one in which the file really lies.
func (s Selector) Prefers(later, earlier Reach) bool {
	wanted := s.Admits(later.Root)
	if wanted != s.Admits(earlier.Root) {
		return wanted
	}
	return earlier.Linked && !later.Linked && later.Root.Home != ""
}

// Owner returns the account of a file, given the roots that reach it with the one that lists it first.
func Owner(reaching []*Root) Account {
	owned := slices.IndexFunc(reaching, func(root *Root) bool { return !root.Unowned })
	return reaching[max(owned, 0)].Account
}

// Label names the agent of the file that some roots reach, and its owner unless that is the usual account.
func Label(reaching []*Root) string {
	root := reaching[0]
	account := Owner(reaching)
	name := root.Profile
	switch {
	case account.IsNamed():
		name = account.Profile
	case name == DefaultProfile || name == "":
		name = strings.TrimPrefix(nameOfHome(account.Dir), root.Agent+"-")
	}
	if name == root.Agent || root.Origin == FromDefault {
		return root.Agent
	}
	return root.Agent + "/" + name
}

// nameOfHome makes "tool-work" of ~/.tool-work, and "tool" of ~/.tool/agent.
func nameOfHome(dir string) string {
	name := filepath.Base(dir)
	parent := filepath.Base(filepath.Dir(dir))
	if name == "agent" && strings.HasPrefix(parent, ".") {
		name = parent
	}
	return strings.TrimPrefix(name, ".")
}

// IsNamed reports whether the account is one of its agent's own profiles, other than the default one.
func (a Account) IsNamed() bool { return a.Profile != "" && a.Profile != DefaultProfile }

// profileToSelect returns the name by which --profile selects a root. A bare directory has that of its owner.
func (r *Root) profileToSelect() string {
	if r.Profile == "" && r.Account.IsNamed() {
		return r.Account.Profile
	}
	return r.Profile
}
