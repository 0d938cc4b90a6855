package launch

import (
	"cmp"
	"strings"

	"ompkit/internal/roots"
	"ompkit/internal/sys/files"
)

// CreatesProfile reports whether the agent would have to create the account.
func (p Plan) CreatesProfile() bool {
	return p.Account.IsNamed() && !files.MayExist(p.Account.Dir) && (p.Root.Home == "" || !files.MayExist(p.Root.Home))
}

// DescribeAccount names the account of a plan that has a root, and what in the caller's environment has chosen it.
func (p Plan) DescribeAccount() string {
	account := "profile " + cmp.Or(p.Root.Profile, p.Account.Profile, roots.DefaultProfile)
	hasNoName := strings.HasPrefix(p.Root.Origin, "$") && p.Root.Profile == roots.DefaultProfile
	switch {
	case p.CreatesProfile():
		account = "new profile " + p.Account.Profile
	case hasNoName && p.Root.Why != "":
		return p.Root.Why
	}
	if p.Root.Why == "" {
		return account
	}
	return account + ", " + p.Root.Why
}
