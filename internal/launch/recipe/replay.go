package recipe

import (
	"math"
	"slices"
	"strings"

	"ompkit/internal/adapter"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/files"
)

// Terms are the circumstances in which a recipe's flags are to come back.
type Terms struct {
	// Given are the flags of this launch, which beat the recorded ones.
	Given []Flag
	// Without names the recorded flags that the user wants dropped.
	Without []string
	// AgentForgets says that the agent will not bring back even what it keeps on a plain resume.
	AgentForgets bool
	// Outdated names the flags for which the session itself has a newer value. They stay in the recipe, unused.
	Outdated []string
}

// Replay is what becomes of a recipe's flags.
type Replay struct {
	// Args go ahead of the user's own, and Flags are the recipe's from now on.
	Args  arguments.Line
	Flags []Flag

	// MayChooseModel says that Args could take the place of the session's own model.
	MayChooseModel bool
	// Bypasses need consent. Lost lack a value or a file. Unknown are not among the agent's settings.
	Bypasses, Lost, Unknown []Flag
	// Stuck are the bypasses that cannot be undone, because the flag that would do so is given for something else.
	Stuck []Flag
}

// Replay works out which recorded flags come back.
func (r Rules) Replay(recorded []Flag, terms Terms) (replay Replay) {
	for _, flag := range recorded {
		setting := r.settingOf(flag.Flag, flag.Key)
		switch {
		case r.isBeaten(flag, terms.Given), r.isDropped(flag, recorded, terms.Without):
			if r.isStuck(flag, terms.Given) {
				replay.Stuck = append(replay.Stuck, flag)
			}
			for _, undoing := range r.undo(flag, terms.Given) {
				replay.Args = append(replay.Args, undoing.Words())
				replay.Flags = append(replay.Flags, undoing)
			}
		case setting == nil || !r.isWellFormed(flag):
			replay.Unknown = append(replay.Unknown, flag)
		// The agent's own memory is the better one, since the user may have changed the setting in the session.
		case setting.Kept && !r.IsBypass(flag) && !terms.AgentForgets, slices.Contains(terms.Outdated, flag.Flag):
			replay.Flags = append(replay.Flags, flag)
		default:
			r.bringBack(&replay, flag)
		}
	}
	for _, given := range terms.Given {
		// To give a bypass again takes back no consent to it.
		given.Allowed = slices.ContainsFunc(recorded, func(flag Flag) bool {
			return flag.Allowed && slices.Equal(flag.Words(), given.Words())
		})
		replay.Flags = append(replay.Flags, given)
	}
	return replay
}

func (r Rules) bringBack(replay *Replay, flag Flag) {
	switch {
	case r.isLost(flag):
		replay.Lost = append(replay.Lost, flag)
	case r.IsBypass(flag) && !flag.Allowed:
		replay.Bypasses = append(replay.Bypasses, flag)
	}
	replay.Flags = append(replay.Flags, flag)
	replay.Args = append(replay.Args, flag.Words())
	replay.MayChooseModel = replay.MayChooseModel || r.settingOf(flag.Flag, flag.Key).MayChooseModel
}

// isLost reports whether a flag cannot be given again as it was.
func (r Rules) isLost(flag Flag) bool {
	setting := r.settingOf(flag.Flag, flag.Key)
	isGone := func(value string) bool {
		isMissing := func(path string) bool { return !files.Exists(path) }
		return isMissing(value) && slices.ContainsFunc(strings.Split(value, ","), isMissing)
	}
	if setting == nil || flag.Withheld {
		return true
	}
	return setting.Value == adapter.PathValue && slices.ContainsFunc(flag.Values, isGone)
}

// isDropped reports whether one of some names stands for a recorded flag. Where a name fits several
// and some of those are lost, it stands only for those, since the others may be restrictions.
func (r Rules) isDropped(flag Flag, recorded []Flag, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		isMeant := func(other Flag) bool { return r.isNamed(other, name) && r.isLost(other) }
		return isMeant(flag) || r.isNamed(flag, name) && !slices.ContainsFunc(recorded, isMeant)
	})
}

// undo returns the flags that take back a bypass, as far as the given ones do not.
func (r Rules) undo(flag Flag, given []Flag) []Flag {
	return slices.DeleteFunc(r.instead(flag), func(undoing Flag) bool { return r.isBeaten(undoing, given) })
}

// isStuck reports whether the flag that would take back a bypass is given with something like a prompt.
func (r Rules) isStuck(flag Flag, given []Flag) bool {
	withheld := slices.DeleteFunc(slices.Clone(given), func(other Flag) bool { return !other.Withheld })
	return slices.ContainsFunc(r.instead(flag), func(undoing Flag) bool { return r.isBeaten(undoing, withheld) })
}

func (r Rules) instead(flag Flag) []Flag {
	if !r.IsBypass(flag) {
		return nil
	}
	return r.Take(r.settingOf(flag.Flag, flag.Key).Instead, func(string) string { return "" })
}

// Sticking returns the bypasses that the agent would bring back by itself, and their names.
func (r Rules) Sticking(recorded []Flag) (flags []Flag, names []string) {
	for _, flag := range recorded {
		if r.IsBypass(flag) && r.settingOf(flag.Flag, flag.Key).Kept {
			flags = append(flags, flag)
			names = append(names, flag.Name())
		}
	}
	return flags, names
}

// Tightened returns some flags, with each of a session's own restrictions in the place of those that are less strict.
func (r Rules) Tightened(flags, own []Flag) []Flag {
	flags = slices.Clone(flags)
	for _, restriction := range own {
		isStricter := func(flag Flag) bool {
			return r.beats(restriction, flag) && r.laxity(flag) < r.laxity(restriction)
		}
		if slices.ContainsFunc(flags, isStricter) {
			continue
		}
		flags = slices.DeleteFunc(flags, func(flag Flag) bool { return r.beats(restriction, flag) })
		flags = append(flags, restriction)
	}
	return flags
}

// Needs returns the arguments that some flags need beside them, other than those that are given.
func (r Rules) Needs(flags []Flag, given []string, agentForgets bool) (needed []string) {
	for _, flag := range flags {
		setting := r.settingOf(flag.Flag, flag.Key)
		// Of what the agent keeps, only a new session's bypass has to be known, so that a resume can ask about it.
		if setting.Kept && (!agentForgets || !r.IsBypass(flag)) {
			continue
		}
		for _, word := range setting.With {
			if !slices.Contains(given, word) && !slices.Contains(needed, word) {
				needed = append(needed, word)
			}
		}
	}
	return needed
}

// IsBypass reports whether a flag comes back only with consent.
func (r Rules) IsBypass(flag Flag) bool {
	setting := r.settingOf(flag.Flag, flag.Key)
	return setting != nil && setting.Bypass && r.laxity(flag) == math.MaxInt
}

// laxity returns the place of a flag's value among its setting's safe ones, or math.MaxInt if it is none of those.
func (r Rules) laxity(flag Flag) int {
	setting := r.settingOf(flag.Flag, flag.Key)
	if setting == nil || len(flag.Values) != 1 {
		return math.MaxInt
	}
	// The value of a key is TOML, in which a word may be quoted.
	if at := slices.Index(setting.Safe, strings.Trim(flag.Values[0], `"'`)); at >= 0 {
		return at
	}
	return math.MaxInt
}

// isWellFormed reports whether the agent would read a flag's words as that one flag, and none as another or a prompt.
func (r Rules) isWellFormed(flag Flag) bool {
	// A flag that lacks its value would take the next flag for it.
	followed := r.Grammar.Parse(append(flag.Words(), "--next"))
	return flag.Withheld || len(followed) == 2 && followed[1].Flag == "--next"
}

func (r Rules) isNamed(flag Flag, name string) bool {
	setting := r.settingOf(flag.Flag, flag.Key)
	return name == flag.Name() || name == flag.Flag || setting != nil && slices.Contains(setting.Flags, name)
}

func (r Rules) isBeaten(flag Flag, given []Flag) bool {
	return slices.ContainsFunc(given, func(other Flag) bool { return r.beats(other, flag) })
}

// beats reports whether a flag that is given sets what a recorded one does.
func (r Rules) beats(given, recorded Flag) bool {
	if given.Flag == recorded.Flag && given.Key == recorded.Key {
		return true
	}
	own := r.settingOf(given.Flag, given.Key)
	other := r.settingOf(recorded.Flag, recorded.Key)
	isShared := func(name string) bool { return other != nil && slices.Contains(other.Sets, name) }
	return slices.ContainsFunc(own.Sets, isShared)
}
