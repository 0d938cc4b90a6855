package roots

import (
	"io/fs"
	"os"
	"slices"

	"ompkit/internal/sys/environ"
)

// Two agents can take their home from one variable, as OMP and pi do. The variable does not say which of them
// it was set for, and one agent run in the other's home may rewrite its settings. So the directory has to tell.

// Sharing names the variable from which an agent takes its home, and says how to recognise a home as its own.
type Sharing struct {
	Variable string
	// Signs are globs for what only this agent makes in a home.
	Signs []string
	// Yields says that the variable is always taken for another agent's.
	Yields bool
}

// standing is how an agent stands to the directory that a shared variable names.
type standing int

const (
	owner     standing = iota // The directory is this agent's, or shows no sign of either.
	contested                 // It has signs of both.
	guest                     // It is the other agent's, but this one has left something there.
	stranger                  // It is the other agent's alone.
)

// sharedHome is one agent's standing in such a directory.
type sharedHome struct {
	variable, dir string
	standing      standing
	// rival names the other agent, and rivalDeclared is the declared field of that agent's evidence.
	rival         string
	rivalDeclared bool
}

// evidence is what speaks for a directory being one agent's home.
type evidence struct {
	// declared says that the directory is the agent's default home, a profile, or in the config.
	declared bool
	// signs says that the directory holds something that only this agent makes.
	signs bool
}

// beats reports whether the evidence outweighs another agent's.
func (e evidence) beats(other evidence) bool {
	if e.declared != other.declared {
		return e.declared
	}
	return e.signs && !other.signs
}

// decideSharedHomes returns, by agent, the standing of each one
// that is not the owner of the home that its variable names.
func decideSharedHomes[L Locator](locators []L, searches []Search, trust Trust) map[string]sharedHome {
	homes := map[string]sharedHome{}
	for i, locator := range locators {
		spec := locator.Sharing()
		env := searches[i].Env
		if env.Get(spec.Variable) == "" {
			continue
		}
		dir := env.Canonical(env.Get(spec.Variable))
		if spec.Yields {
			// The entry has no dir, so that Rival never disputes one of this agent's own homes.
			homes[locator.Name()] = sharedHome{variable: spec.Variable, standing: stranger, rival: "another agent"}
			continue
		}
		for j, rival := range locators {
			if i == j || rival.Sharing().Variable != spec.Variable || trust.Refuses(dir) {
				continue
			}
			own := gatherEvidence(locator, searches[i], dir, trust)
			theirs := gatherEvidence(rival, searches[j], dir, trust)
			// Among several rivals, the one that leaves the agent the weakest claim counts.
			verdict := judge(own, theirs)
			if verdict > homes[locator.Name()].standing {
				homes[locator.Name()] = sharedHome{
					variable:      spec.Variable,
					dir:           dir,
					standing:      verdict,
					rival:         rival.Name(),
					rivalDeclared: theirs.declared,
				}
			}
		}
	}
	return homes
}

func judge(own, theirs evidence) standing {
	switch {
	case theirs.beats(own) && own.signs:
		return guest
	case theirs.beats(own):
		return stranger
	case own.signs && theirs.signs && !own.declared:
		return contested
	}
	return owner
}

// gatherEvidence returns what speaks for dir being an agent's home, apart from the shared variable itself.
func gatherEvidence(locator Locator, search Search, dir string, trust Trust) evidence {
	spec := locator.Sharing()
	isHome := func(root *Root) bool { return root.Agent == locator.Name() && root.Home == dir }
	isThere := func(glob string) bool {
		matches, _ := fs.Glob(os.DirFS(dir), glob) // The adapter has checked its globs.
		return len(matches) > 0
	}
	search.Env = search.Env.With(spec.Variable, "")
	return evidence{
		declared: slices.ContainsFunc(locator.Locate(search, trust), isHome),
		signs:    slices.ContainsFunc(spec.Signs, isThere),
	}
}

// EnvOf returns the caller's environment as it applies to a new session of an agent, which is without a variable
// that was set for another agent. It then also returns a few words that say so.
func (s *Set) EnvOf(agent string) (env environ.Env, passedOver string) {
	home := s.shared[agent]
	if home.standing < guest {
		return s.Env, ""
	}
	return s.Env.With(home.variable, ""), "since $" + home.variable + " is " + home.rival + "'s"
}

// Rival returns the other agent whose home an account's directory is or may be, or "".
// It also reports whether that is certain, because the directory is a default home or is in the config.
func (s *Set) Rival(agent string, account Account) (rival string, certain bool) {
	if home := s.shared[agent]; home.dir == account.Dir {
		return home.rival, home.rivalDeclared
	}
	return "", false
}
