package logfile

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"ompkit/internal/adapter"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/jsonl"
)

const maxSettingsFile = 2 << 20

// Retention goes by the last of the adapter's files of settings that has the period, or that cannot be understood.
func (s *Store) Retention(root *roots.Root, trust *roots.Trust) (*session.Retention, []string) {
	cleanup := s.Spec.Cleanup
	if cleanup == nil || root.Home == "" {
		return nil, nil
	}
	paths, dirs := settingsFiles(cleanup, root.Home)
	places := slices.Concat(paths, dirs)
	for _, path := range slices.Backward(paths) {
		days, err := readDays(path, cleanup.Setting, trust)
		switch {
		case err != nil:
			return &session.Retention{Setting: cleanup.Setting, File: path, Fault: files.Cause(err)}, places
		case days > 0:
			return &session.Retention{Setting: cleanup.Setting, File: path, Days: days}, places
		}
	}
	return &session.Retention{Setting: cleanup.Setting, File: paths[0], Days: cleanup.Days}, places
}

// settingsFiles returns in order the files that may hold the setting, and the directories in which more could appear.
func settingsFiles(cleanup *adapter.Cleanup, home string) (paths, dirs []string) {
	for _, glob := range cleanup.Files {
		dir, name := filepath.Split(glob)
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(home, dir)
		}
		if !adapter.HasWildcard(name) {
			paths = append(paths, filepath.Join(dir, name))
			continue
		}
		dirs = append(dirs, dir)
		entries, _ := os.ReadDir(dir) // Most machines have no such directory.
		for _, entry := range entries {
			if match(name, entry.Name()) {
				paths = append(paths, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return paths, dirs
}

// readDays returns the number of days that a file sets, or 0 if it sets none.
// Such a file can hold credentials, so no other value is taken from it, and no error quotes it.
func readDays(path, setting string, trust *roots.Trust) (int, error) {
	text, err := trust.ReadText(path, maxSettingsFile)
	switch {
	case files.Missing(err):
		return 0, nil
	case err != nil:
		return 0, err
	case strings.TrimSpace(text) == "":
		return 0, nil
	}
	value := gjson.Parse(text)
	if !jsonl.Valid([]byte(text)) || !value.IsObject() {
		return 0, errors.New("not a valid JSON object")
	}
	for key := range strings.SplitSeq(setting, ".") {
		value = lastMember(value, key)
	}
	switch {
	case !value.Exists():
		return 0, nil
	case value.Type != gjson.Number || value.Num < 1 || value.Num != math.Trunc(value.Num):
		return 0, fmt.Errorf("%s is not a whole number of 1 or more", setting)
	}
	return int(min(value.Num, math.MaxInt32)), nil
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
