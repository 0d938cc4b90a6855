package adapter

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/tomldoc"
)

const (
	version = 1
	maxSize = 256 << 10
)

var validName = regexp.MustCompile(`^[a-z][a-z0-9_-]*$`)

// Load returns the built-in adapters and those in dir, sorted by name. One in
// dir replaces the built-in of the same name.
func Load(dir string) ([]*Adapter, error) {
	builtin, err := Builtin()
	if err != nil {
		return nil, err
	}
	own, err := loadOwn(dir)
	if err != nil {
		return nil, err
	}
	if err := refuseSecretTables(own, builtin); err != nil {
		return nil, err
	}
	byName := map[string]*Adapter{}
	for _, adapter := range slices.Concat(builtin, own) {
		if replaced := byName[adapter.Name]; replaced != nil && replaced.Builtin {
			adapter.inherit(replaced)
		}
		byName[adapter.Name] = adapter
	}
	compareNames := func(a, b *Adapter) int { return strings.Compare(a.Name, b.Name) }
	return slices.SortedFunc(maps.Values(byName), compareNames), nil
}

// inherit takes from the built-in adapter each table about the program that its replacement lacks.
// Most replacements mend how files are read, and the program is the same.
func (a *Adapter) inherit(builtin *Adapter) {
	if reflect.ValueOf(a.Arguments).IsZero() {
		a.Arguments = builtin.Arguments
	}
	if a.HasSessions() && reflect.ValueOf(a.State).IsZero() {
		a.State = builtin.State
	}
	if a.HasSessions() && a.Recipe.Settings == nil {
		a.Recipe = builtin.Recipe
	}
	if a.HasSessions() && a.Resume.Fork == nil {
		a.Resume.Fork = builtin.Resume.Fork
	}
	if a.Launch == nil {
		a.Launch = builtin.Launch
		// The built-in way to give a prompt depends on this.
		a.Arguments.NoDoubleDash = a.Arguments.NoDoubleDash || builtin.Arguments.NoDoubleDash
	}
}

// loadOwn returns the adapters in dir, which need not exist.
func loadOwn(dir string) (own []*Adapter, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !files.Missing(err) {
		return nil, exit.Errorf(exit.Usage, "%s: %s", dir, files.Cause(err))
	}
	for _, entry := range entries {
		// Editors leave dot files beside the real ones, and people leave a README.
		name := strings.ToLower(entry.Name())
		if name[0] == '.' || name == "readme.md" || filepath.Ext(name) != ".md" {
			continue
		}
		adapter, err := Read(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		own = append(own, adapter)
	}
	return own, nil
}

// Read reads the document in a file.
func Read(path string) (*Adapter, error) {
	markdown, err := files.ReadText(path, maxSize)
	if err != nil {
		return nil, exit.Errorf(exit.Usage, "%s: %s", path, files.Cause(err))
	}
	return Parse(path, markdown)
}

// Parse reads one document. The provider's name is that of the file.
func Parse(path, markdown string) (*Adapter, error) {
	name := strings.TrimSuffix(strings.ToLower(filepath.Base(path)), ".md")
	if !validName.MatchString(name) {
		return nil, exit.Errorf(exit.Usage, "%s:1: %q cannot be a provider's name", path, name).
			Hint("name the file with a letter, then letters, digits, - and _")
	}
	blocks := findFences([]byte(markdown))
	doc := tomldoc.Document{Path: path, Text: blocks.code("toml").Text}
	if strings.TrimSpace(doc.Text) == "" {
		return nil, exit.Errorf(exit.Usage, "%s:1: an adapter needs a fenced toml block", path)
	}
	adapter, err := tomldoc.Decode[Adapter](doc, version)
	if err != nil {
		return nil, err
	}
	adapter.Name = name
	adapter.Path = path
	adapter.Digest = xxhash.Sum64String(markdown)
	adapter.takeBlocks(func() fences { return blocks })
	if fault := adapter.check(); fault != nil {
		return nil, adapter.Errorf(fault.key, fault.reason)
	}
	return adapter, nil
}
