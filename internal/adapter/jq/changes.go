package jq

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"ompkit/internal/session/event"
)

// givenChange is a change as a program gives it: with the hunks of a diff, with the whole texts, or with neither.
type givenChange struct {
	Path string   `json:"path"`
	From string   `json:"from,omitzero"`
	Op   event.Op `json:"op"`
	Diff string   `json:"diff,omitzero"`
	Old  string   `json:"old,omitzero"`
	New  string   `json:"new,omitzero"`
}

// toChanges checks and converts the value of an event's "changes". A relative path is taken to start from dir.
func toChanges(value any, dir string) (changes []event.Change, err error) {
	if value == nil {
		return nil, nil
	}
	var all []givenChange
	if decodeInto(&all, value) != nil {
		return nil, errors.New("its changes are not a list of objects with strings for path, op, from, diff, old, new")
	}
	for _, given := range all {
		switch {
		case given.Path == "":
			return nil, errors.New("a change has no path")
		case !slices.Contains([]event.Op{event.Add, event.Update, event.Delete, event.Move}, given.Op):
			return nil, errors.New("a change's op is not add, update, delete or move")
		}
		change := event.Change{Path: absolute(given.Path, dir), From: absolute(given.From, dir), Op: given.Op}
		if hunks := given.hunks(); hunks != "" {
			change.Diff = names(change) + hunks
		}
		changes = append(changes, change)
	}
	return changes, nil
}

// absolute returns a path as it is seen from dir. It leaves one that starts with "~", since the home is not known.
func absolute(path, dir string) string {
	switch {
	case path == "" || strings.HasPrefix(path, "~/"):
		return path
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// hunks returns the change's diff without the two lines of names, or "" if nothing is known to differ.
func (c givenChange) hunks() string {
	if c.Diff != "" {
		return strings.TrimSuffix(c.Diff, "\n") + "\n"
	}
	return withoutNames(udiff.Unified("", "", c.Old, c.New))
}

// names returns the two lines with which a unified diff begins.
func names(change event.Change) string {
	const nothing = "/dev/null"
	before := cmp.Or(change.From, change.Path)
	after := change.Path
	if change.Op == event.Add {
		before = nothing
	}
	if change.Op == event.Delete {
		after = nothing
	}
	// A newline in a name would pass for a line of the diff.
	before = strings.ReplaceAll(before, "\n", `\n`)
	after = strings.ReplaceAll(after, "\n", `\n`)
	return "--- " + before + "\n+++ " + after + "\n"
}

func withoutNames(diff string) string {
	_, rest, _ := strings.Cut(diff, "\n")
	_, hunks, _ := strings.Cut(rest, "\n")
	return hunks
}
