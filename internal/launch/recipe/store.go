package recipe

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ompkit/internal/session"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/state"
)

// Store is the directory that has a file for each recipe.
type Store string

// StoreOf returns the store in the user's state directory. No other place is ever looked in.
func StoreOf(env environ.Env) Store { return Store(filepath.Join(env.StateDir(), "recipes")) }

func (s Store) path(key session.Key) string {
	sum := sha256.Sum256([]byte(key.Agent + "\x00" + key.Root + "\x00" + key.ID))
	return filepath.Join(string(s), fmt.Sprintf("%.16x.json", sum))
}

// Found is what the store has for a session. It is zero if that is nothing.
type Found struct {
	// Recipe is nil if Fault says why the file at Path cannot be used.
	*Recipe
	Path, Fault string
}

// HasSetup reports whether a resume that passed over the recipe would, or might, lose something.
func (f Found) HasSetup() bool { return f.Fault != "" || f.Recipe != nil && !f.IsPlain() }

// Of returns a session's recipe. One that has none takes that of the session which it continues, without any consent.
func (s Store) Of(of *session.Session) Found {
	found := s.ownOf(of)
	seen := map[*session.Session]bool{of: true}
	for earlier := of.Predecessor; found.Path == "" && earlier != nil && !seen[earlier]; earlier = earlier.Predecessor {
		seen[earlier] = true
		found = s.ownOf(earlier)
		if found.Recipe != nil {
			found.Flags = WithoutConsent(found.Flags)
		}
	}
	return found
}

// ownOf returns the recipe that is bound to a session. Any of the roots that reach its file may have launched it.
func (s Store) ownOf(of *session.Session) Found {
	var latest Found
	var latestAt int64
	for _, root := range of.Roots {
		found := s.Find(session.Key{Agent: of.Agent, Root: root.Dir, ID: of.ID})
		stamp, _ := files.StampOf(found.Path)
		if found.Path != "" && (latest.Path == "" || stamp.Modified > latestAt) {
			latest = found
			latestAt = stamp.Modified
		}
	}
	return latest
}

// Find returns the recipe for a canonical root and a full ID.
func (s Store) Find(key session.Key) Found {
	path := s.path(key)
	r, err := state.Read[Recipe](path, version)
	switch {
	case files.Missing(err) && files.BrokenLink(path) == "":
		return Found{}
	case err != nil:
		return Found{Path: path, Fault: files.Cause(err)}
	case r.Agent != key.Agent || r.ID != key.ID || r.Root != strings.ToValidUTF8(key.Root, "\ufffd"):
		return Found{Path: path, Fault: "it is another session's"}
	case r.Flags == nil || r.Tuning != nil && (r.Tuning.Vault == "" || r.Tuning.Preset == ""):
		return Found{Path: path, Fault: "it is damaged"}
	}
	return Found{Recipe: &r, Path: path}
}

// Bind stores a recipe as that of a session, whole or not at all.
func (s Store) Bind(r Recipe, key session.Key) error {
	r.Version = version
	r.Agent = key.Agent
	r.Root = strings.ToValidUTF8(key.Root, "\ufffd")
	r.ID = key.ID
	r.Flags = slices.Clone(r.Flags)
	for !fits(r) {
		if !withholdLongest(r.Flags) {
			return fmt.Errorf("it would be longer than %d KiB", state.MaxSize>>10)
		}
	}
	return state.Write(s.path(key), r)
}

func fits(r Recipe) bool {
	text, err := state.Encode(r)
	return err == nil && len(text) <= state.MaxSize
}

// withholdLongest drops the longest value, so that a resume asks for it. It reports false if there is none left.
func withholdLongest(flags []Flag) bool {
	length := func(flag Flag) int { return len(strings.Join(flag.Values, " ")) }
	longest := -1
	for i := range flags {
		if length(flags[i]) > 0 && (longest < 0 || length(flags[i]) > length(flags[longest])) {
			longest = i
		}
	}
	if longest >= 0 {
		flags[longest].Values = nil
		flags[longest].Withheld = true
	}
	return longest >= 0
}

// IsEmpty reports whether no recipe has been stored yet.
func (s Store) IsEmpty() bool { return !files.Exists(string(s)) }

// Backup is the state of a session's recipe before a launch replaces it.
type Backup struct {
	// Text is "" if the session had no recipe.
	Path, Text string
}

// BackUp notes the recipe that is stored for a canonical root and a full ID.
func (s Store) BackUp(key session.Key) Backup {
	text, _ := files.ReadText(s.path(key), state.MaxSize)
	return Backup{Path: s.path(key), Text: text}
}

// PutBack makes the recipe what it was, and reports whether that has changed it.
func (b Backup) PutBack() (changed bool, err error) {
	text, _ := files.ReadText(b.Path, state.MaxSize)
	switch {
	case text == b.Text:
		return false, nil
	case b.Text == "":
		return true, os.Remove(b.Path)
	}
	return true, files.Replace(b.Path, []byte(b.Text))
}
