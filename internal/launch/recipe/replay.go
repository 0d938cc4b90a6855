package recipe

import (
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
}

// Replay works out which recorded flags come back.
func (r Rules) Replay(recorded []Flag, terms Terms) (replay Replay) {
	for _, flag := range recorded {
		setting := r.settingOf(flag.Flag, flag.Key)
		isBeaten := slices.ContainsFunc(terms.Given, func(given Flag) bool { return r.beats(given, flag) })
		isDropped := slices.ContainsFunc(terms.Without, func(name string) bool { return r.isNamed(flag, name) })
		switch {
		case isBeaten:
		case isDropped && r.IsBypass(flag) && setting.Instead != nil:
			replay.Args = append(replay.Args, setting.Instead)
			replay.Flags = append(replay.Flags, r.Take(setting.Instead, func(string) string { return "" })...)
		case isDropped:
		case setting == nil || !r.isWellFormed(flag):
			replay.Unknown = append(replay.Unknown, flag)
		default:
			replay.bringBack(flag, setting, r.IsBypass(flag), terms.AgentForgets)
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

func (replay *Replay) bringBack(flag Flag, setting *adapter.Setting, isBypass, agentForgets bool) {
	replay.Flags = append(replay.Flags, flag)
	// The agent's own memory is the better one, since the user may have changed the setting in the session.
	if setting.Kept && !isBypass && !agentForgets {
		return
	}
	isGone := func(path string) bool { return !files.Exists(path) }
	switch {
	case flag.Withheld, setting.Value == adapter.PathValue && slices.ContainsFunc(flag.Values, isGone):
		replay.Lost = append(replay.Lost, flag)
	case isBypass && !flag.Allowed:
		replay.Bypasses = append(replay.Bypasses, flag)
	}
	replay.Args = append(replay.Args, flag.Words())
	replay.MayChooseModel = replay.MayChooseModel || setting.MayChooseModel
}

// Overlaid returns some flags, with some later ones in the place of those that they beat.
func (r Rules) Overlaid(flags, later []Flag) []Flag {
	isBeaten := func(flag Flag) bool {
		return slices.ContainsFunc(later, func(other Flag) bool { return r.beats(other, flag) })
	}
	return slices.Concat(slices.DeleteFunc(slices.Clone(flags), isBeaten), later)
}

// Needs returns the arguments that some flags need beside them, other than those that are given.
func (r Rules) Needs(flags []Flag, given []string) (needed []string) {
	for _, flag := range flags {
		for _, word := range r.settingOf(flag.Flag, flag.Key).With {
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
	if setting == nil || !setting.Bypass {
		return false
	}
	// The value of a key is TOML, in which a word may be quoted.
	return len(flag.Values) != 1 || !slices.Contains(setting.Safe, strings.Trim(flag.Values[0], `"'`))
}

// isWellFormed reports whether the agent would read a flag's words as that one flag, and none as another or a prompt.
func (r Rules) isWellFormed(flag Flag) bool {
	return flag.Withheld || len(r.Grammar.Parse(flag.Words())) == 1
}

func (r Rules) isNamed(flag Flag, name string) bool {
	setting := r.settingOf(flag.Flag, flag.Key)
	return name == flag.Name() || name == flag.Flag || setting != nil && slices.Contains(setting.Flags, name)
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
