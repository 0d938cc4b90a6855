package adapter

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"ompkit/adapters"
	"ompkit/internal/exit"
	"ompkit/internal/files"
	"ompkit/internal/tomldoc"
)

const (
	version = 1
	maxSize = 256 << 10
)

var validName = regexp.MustCompile(`^[a-z][a-z0-9_-]*$`)

// Builtin returns the embedded adapters, sorted by name.
func Builtin() ([]*Adapter, error) {
	names, err := fs.Glob(adapters.Builtin, "*.md")
	if err != nil {
		return nil, err
	}
	all := make([]*Adapter, len(names))
	for i, name := range names {
		markdown, err := adapters.Builtin.ReadFile(name)
		if err != nil {
			return nil, err
		}
		if all[i], err = Parse(name, string(markdown)); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// Load returns the built-in adapters and those in dir, sorted by name. One in
// dir replaces the built-in of the same name.
func Load(dir string) ([]*Adapter, error) {
	builtin, err := Builtin()
	if err != nil {
		return nil, err
	}
	byName := map[string]*Adapter{}
	for _, adapter := range builtin {
		byName[adapter.Name] = adapter
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !files.Missing(err) {
		return nil, exit.Errorf(exit.Usage, "%s: %s", dir, files.Cause(err))
	}
	for _, entry := range entries {
		// Editors leave dot files beside the real ones, and people a README.
		if name := strings.ToLower(entry.Name()); name[0] == '.' || name == "readme.md" || filepath.Ext(name) != ".md" {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		markdown, err := files.ReadText(path, maxSize)
		if err != nil {
			return nil, exit.Errorf(exit.Usage, "%s: %s", path, files.Cause(err))
		}
		adapter, err := Parse(path, markdown)
		if err != nil {
			return nil, err
		}
		byName[adapter.Name] = adapter
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b *Adapter) int { return strings.Compare(a.Name, b.Name) }), nil
}

// Parse reads one document. The provider's name is that of the file.
func Parse(path, markdown string) (*Adapter, error) {
	name := strings.TrimSuffix(strings.ToLower(filepath.Base(path)), ".md")
	if !validName.MatchString(name) {
		return nil, exit.Errorf(exit.Usage, "%s:1: %q cannot be a provider's name", path, name).
			Hint("name the file with a letter, then letters, digits, - and _")
	}
	doc := tomldoc.Document{Path: path, Text: fencedCode([]byte(markdown), "toml")}
	if strings.TrimSpace(doc.Text) == "" {
		return nil, exit.Errorf(exit.Usage, "%s:1: an adapter needs a fenced toml block", path)
	}
	adapter, err := tomldoc.Decode[Adapter](doc, version)
	if err != nil {
		return nil, err
	}
	adapter.Name, adapter.Text = name, doc.Text
	if fault := adapter.check(); fault != nil {
		return nil, doc.Errorf(strings.Split(fault.key, "."), "%s %s", fault.key, fault.reason)
	}
	return adapter, nil
}

// fencedCode joins the blocks in one language. Blank lines stand in for all
// else, so that a line has the same number as in the document.
func fencedCode(markdown []byte, language string) string {
	var code bytes.Buffer
	copied := 0
	document := goldmark.DefaultParser().Parse(text.NewReader(markdown))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		block, ok := node.(*ast.FencedCodeBlock)
		if !ok || !entering || !strings.EqualFold(string(block.Language(markdown)), language) {
			return ast.WalkContinue, nil
		}
		for i := range block.Lines().Len() {
			line := block.Lines().At(i)
			code.WriteString(strings.Repeat("\n", bytes.Count(markdown[copied:line.Start], []byte("\n"))))
			code.Write(markdown[line.Start:line.Stop])
			copied = line.Stop
		}
		return ast.WalkContinue, nil
	})
	return code.String()
}
