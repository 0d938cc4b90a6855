package logfile

import (
	"cmp"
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
// If that is the user's own or there is none, it goes by any project that has a shorter period.
func (s *Store) Retention(root *roots.Root, projects func() []string, trust *roots.Trust) (
	*session.Retention, []string,
) {
	cleanup := s.Spec.Cleanup
	if cleanup == nil || root.Home == "" {
		return nil, nil
	}
	paths, dirs := settingsFiles(cleanup, root.Home)
	places := slices.Concat(paths, dirs)
	byDefault := &session.Retention{Setting: cleanup.Setting, File: paths[0], Days: cleanup.Days}
	kept := cmp.Or(lastSetting(paths, cleanup.Setting, trust), byDefault)
	if kept.Fault != "" || kept.File != paths[0] || cleanup.ProjectFiles == nil {
		return kept, places
	}
	for _, project := range projects() {
		own := projectFiles(cleanup, project)
		places = append(places, own...)
		// A project's file that is broken stops only the clean-ups that run there.
		there := lastSetting(own, cleanup.Setting, trust)
		if there != nil && there.Fault == "" && there.Days < kept.Days {
			kept = there
		}
	}
	return kept, places
}

// lastSetting goes by the last of some files that has the period or cannot be understood, or returns nil.
func lastSetting(paths []string, setting string, trust *roots.Trust) *session.Retention {
	for _, path := range slices.Backward(paths) {
		days, err := readDays(path, setting, trust)
		switch {
		case err != nil:
			return &session.Retention{Setting: setting, File: path, Fault: files.Cause(err)}
		case days > 0:
			return &session.Retention{Setting: setting, File: path, Days: days}
		}
	}
	return nil
}

// projectFiles returns in order the files of settings that a project has.
func projectFiles(cleanup *adapter.Cleanup, project string) (paths []string) {
	for _, name := range cleanup.ProjectFiles {
		if path := filepath.Join(project, name); files.Exists(path) {
			paths = append(paths, path)
		}
	}
	return paths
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
