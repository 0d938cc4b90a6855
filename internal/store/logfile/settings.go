package logfile

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	"github.com/tidwall/jsonc"

	"ompkit/internal/adapter"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/jsonl"
)

const maxSettingsFile = 2 << 20

// settings reads what an agent's files of settings say about its clean-up.
// Such a file can hold credentials, so no other value is taken from it, and no error quotes it.
type settings struct {
	spec *adapter.Cleanup
	// defaults are the files that all others override.
	defaults []string
	// usersOwn is the file in which to change a default.
	usersOwn string
	trust    *roots.Trust
	byPath   map[string]func() (gjson.Result, error)
}

func newSettings(spec *adapter.Cleanup, defaults []string, usersOwn string, trust *roots.Trust) *settings {
	byPath := map[string]func() (gjson.Result, error){}
	return &settings{spec: spec, defaults: defaults, usersOwn: usersOwn, trust: trust, byPath: byPath}
}

// retention goes by some files, of which a later one overrides an earlier one. It returns nil if the clean-up is off.
func (s *settings) retention(paths []string) *session.Retention {
	paths = slices.Concat(s.defaults, paths)
	kept := &session.Retention{Setting: s.spec.Setting, Days: s.spec.Days, FromUpdated: s.spec.FromUpdated}
	if s.spec.HasUnit {
		kept.Unit = "d"
	}
	unknown := func(file string, err error) *session.Retention {
		return &session.Retention{Setting: s.spec.Setting, File: file, Fault: files.Cause(err)}
	}
	isOn, file, err := s.last(paths, s.spec.Switch)
	switch {
	case err != nil:
		return unknown(file, err)
	case isOn.Type == gjson.False:
		return nil
	}
	if limit, file, _ := s.last(paths, s.spec.OtherLimit); limit.Exists() {
		return unknown(file, fmt.Errorf("%s deletes sessions of any age", s.spec.OtherLimit))
	}
	period, file, err := s.last(paths, s.spec.Setting)
	if period.Exists() {
		kept.Days, err = s.days(period)
	}
	if err != nil {
		return unknown(file, err)
	}
	kept.File = file
	if file == "" || slices.Contains(s.defaults, file) {
		kept.File = s.usersOwn
	}
	return kept
}

// last goes by the last of some files that has a setting or cannot be understood. The setting may be "".
func (s *settings) last(paths []string, setting string) (value gjson.Result, file string, err error) {
	if setting == "" {
		return value, "", nil
	}
	for _, path := range slices.Backward(paths) {
		if s.byPath[path] == nil {
			s.byPath[path] = sync.OnceValues(func() (gjson.Result, error) { return s.read(path) })
		}
		value, err = s.byPath[path]()
		for key := range strings.SplitSeq(setting, ".") {
			value = lastMember(value, key)
		}
		if err != nil || value.Exists() {
			return value, path, err
		}
	}
	return gjson.Result{}, "", nil
}

// read returns the object in a file, or nothing if that is missing or blank.
func (s *settings) read(path string) (gjson.Result, error) {
	text, err := s.trust.ReadText(path, maxSettingsFile)
	switch {
	case files.Missing(err):
		return gjson.Result{}, nil
	case err != nil || strings.TrimSpace(text) == "":
		return gjson.Result{}, err
	case s.spec.AllowsComments:
		text = string(jsonc.ToJSON([]byte(text)))
	}
	if !jsonl.Valid([]byte(text)) || !gjson.Parse(text).IsObject() {
		return gjson.Result{}, errors.New("not a valid JSON object")
	}
	return gjson.Parse(text), nil
}

var hoursPerUnit = map[string]float64{"h": 1, "d": 24, "w": 7 * 24, "m": 30 * 24}

// days returns the whole days in a period.
func (s *settings) days(period gjson.Result) (int, error) {
	if !s.spec.HasUnit {
		if period.Type != gjson.Number || period.Num < 1 || period.Num != math.Trunc(period.Num) {
			return 0, fmt.Errorf("%s is not a whole number of 1 or more", s.spec.Setting)
		}
		return int(min(period.Num, math.MaxInt32)), nil
	}
	unit := strings.TrimLeft(period.Str, "0123456789")
	count, _ := strconv.ParseFloat(strings.TrimSuffix(period.Str, unit), 64) // Without digits, the count is 0.
	days := count * hoursPerUnit[unit] / hoursPerUnit["d"]
	if days < 1 {
		return 0, fmt.Errorf("%s is not a period of a day or more, such as 30d", s.spec.Setting)
	}
	return int(min(days, math.MaxInt32)), nil
}

// lastMember returns an object's value for a key. Of a repeated key an agent takes the last, and gjson the first.
func lastMember(object gjson.Result, key string) (last gjson.Result) {
	for name, value := range object.ForEach {
		if name.Str == key {
			last = value
		}
	}
	return last
}
