package recipe

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ompkit/internal/adapter"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/printable"
)

// Flag is one of the agent's flags, as far as it may be stored.
type Flag struct {
	Flag string `json:"flag"`
	// Key is set for a flag whose value is KEY=VALUE. Values then has the VALUE.
	Key    string   `json:"key,omitempty"`
	Values []string `json:"values,omitempty"`
	// Withheld says that the flag had a value, which may be secret or a prompt.
	Withheld bool `json:"withheld,omitzero"`
	// Allowed says that the user has consented, for good, to this bypass coming back.
	Allowed bool `json:"allowed,omitzero"`
}

// Name is what --without calls the flag.
func (f Flag) Name() string { return cmp.Or(f.Key, f.Flag) }

// Words returns the arguments that give the flag.
func (f Flag) Words() []string {
	switch {
	case f.Key != "":
		return []string{f.Flag, f.Key + "=" + strings.Join(f.Values, "")}
	// A switch takes its "false" only in the same word.
	case len(f.Values) == 1 && (strings.HasPrefix(f.Values[0], "-") || isBoolean(f.Values[0])):
		return []string{f.Flag + "=" + f.Values[0]}
	}
	return append([]string{f.Flag}, f.Values...)
}

func (f Flag) String() string {
	if f.Withheld {
		return strings.TrimSpace(f.Flag+" "+f.Key) + " (not stored)"
	}
	return printable.Shell(f.Words()...)
}

// WithoutConsent returns some flags for another session than the one that any consent was given for.
func WithoutConsent(flags []Flag) []Flag {
	flags = slices.Clone(flags)
	for i := range flags {
		flags[i].Allowed = false
	}
	return flags
}

// Rules are an agent's settings, and how it reads its command line.
type Rules struct {
	Settings []adapter.Setting
	Grammar  arguments.Grammar
}

// settingOf returns the setting that a flag with a key belongs to, or nil.
func (r Rules) settingOf(flag, key string) *adapter.Setting {
	for i, s := range r.Settings {
		fits, _ := path.Match(s.Key, key) // The adapter has checked its globs.
		if fits && slices.Contains(s.Flags, flag) {
			return &r.Settings[i]
		}
	}
	return nil
}

// Take returns what may be stored of some arguments. It calls locate for the absolute path that a value names, or "".
func (r Rules) Take(argv []string, locate func(value string) string) (flags []Flag) {
	for _, arg := range r.Grammar.Parse(r.withSettings().Plainly(argv)) {
		spelling, values, isKeyed := r.read(arg)
		var key string
		if isKeyed && len(values) == 1 {
			key, values[0] = cutKey(values[0])
		}
		setting := r.settingOf(spelling, key)
		if setting == nil || setting.Value == adapter.IgnoredValue {
			continue
		}
		flag := Flag{Flag: setting.Flags[0], Key: key, Withheld: isKeyed && key == ""}
		for _, value := range values {
			stored, mayBeStored := storable(value, setting.Value, locate)
			flag.Values = append(flag.Values, stored)
			fits := !setting.Pattern.IsSet() || setting.Pattern.Matches(value)
			flag.Withheld = flag.Withheld || !mayBeStored || !fits
		}
		if flag.Withheld {
			flag.Values = nil
		}
		flags = append(flags, flag)
	}
	return flags
}

// withSettings returns the grammar with the settings' flags, among which may be long ones that it does not list.
func (r Rules) withSettings() arguments.Grammar {
	grammar := r.Grammar
	for _, s := range r.Settings {
		for _, flag := range s.Flags {
			if !grammar.Knows(flag) && !arguments.IsShort(flag) {
				grammar.Optional = slices.Concat(grammar.Optional, []string{flag})
			}
		}
	}
	return grammar
}

// read returns which of the settings' flags an argument is, or "", and its values.
func (r Rules) read(arg arguments.Arg) (spelling string, values []string, isKeyed bool) {
	for _, s := range r.Settings {
		for _, flag := range s.Flags {
			value, isIt := arg.ValueOf(flag)
			isJoined := arg.Flag != flag && !r.Grammar.Knows(arg.Flag) && r.Grammar.Takes(flag, "value")
			switch {
			case isIt && isJoined, arg.Flag == flag && len(arg.Raw) == 1 && !arg.Bare():
				return flag, []string{value}, s.Key != ""
			case arg.Flag == flag:
				return flag, slices.Clone(arg.Raw[1:]), s.Key != ""
			}
		}
	}
	return "", nil, false
}

var plainKey = regexp.MustCompile(`^[\w.-]+$`)

// cutKey takes KEY=VALUE apart. The key is "" if the text has none that is sure to be only a name.
func cutKey(text string) (key, value string) {
	key, value, hasKey := strings.Cut(text, "=")
	key = strings.TrimSpace(key)
	if !hasKey || !plainKey.MatchString(key) {
		return "", text
	}
	return key, strings.TrimSpace(value)
}

// storable returns a value as it is to be stored, and whether it may be.
func storable(value string, kind adapter.ValueKind, locate func(string) string) (string, bool) {
	switch kind {
	case adapter.PathValue:
		path := arguments.LocatePaths(value, locate)
		return path, path != "" && utf8.ValidString(path)
	case adapter.BooleanValue:
		return value, isBoolean(value)
	case adapter.PlainValue:
		isInline := strings.IndexAny(strings.TrimSpace(value), "{[") == 0
		return value, !isInline && utf8.ValidString(value) && !strings.ContainsFunc(value, unicode.IsControl)
	case adapter.SecretValue, adapter.IgnoredValue:
	}
	return "", false
}

func isBoolean(value string) bool { return value == "true" || value == "false" }

// Locator returns the function that finds the file which a value names, from the first of some directories that has it.
func Locator(env environ.Env, dirs ...string) func(value string) string {
	return func(value string) string {
		for _, dir := range dirs {
			path := filepath.Join(dir, value)
			if filepath.IsAbs(value) || environ.HasTilde(value) {
				path = filepath.Clean(env.Abs(value))
			}
			// What a shell has substituted for a command is gone with the process.
			isPassing := files.Within("/dev/fd", path) || files.Within("/proc", path) || path == "/dev/stdin"
			if value != "" && !isPassing && files.Exists(path) {
				return path
			}
		}
		return ""
	}
}
