// Package internal has only the tests of how the packages below it depend on each other.
package internal

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ompkit/internal/adapter"
)

const prefix = "ompkit/internal/"

// layers are in the order of the map in docs/contributing.md. A package belongs to the longest entry that it lies in.
var layers = strings.Fields(`sys config roots session adapter store running/claims agent running catalog board
	resolve conversation launch machine wire ui remote agent/omp/shim cli testkit`)

// layerOf returns a package's place in layers, or -1.
func layerOf(pkg string) int {
	for dir := strings.TrimPrefix(pkg, prefix); ; {
		if at := slices.Index(layers, dir); at >= 0 {
			return at
		}
		slash := strings.LastIndex(dir, "/")
		if slash < 0 {
			return -1
		}
		dir = dir[:slash]
	}
}

// list returns the words of each line that go list prints.
func list(t *testing.T, args ...string) (lines [][]string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...)
	command.Dir = ".."
	output, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(output)) {
		lines = append(lines, strings.Fields(line))
	}
	if lines == nil {
		t.Fatal("go list printed nothing")
	}
	return lines
}

func TestImportsPointOneWay(t *testing.T) {
	for _, line := range list(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./internal/...") {
		pkg := line[0]
		if pkg+"/" == prefix {
			continue
		}
		if layerOf(pkg) < 0 {
			t.Errorf("%s is in no layer", pkg)
		}
		for _, imported := range line[1:] {
			if strings.HasPrefix(imported, prefix) && layerOf(imported) > layerOf(pkg) {
				t.Errorf("%s imports %s, which is in a later layer", pkg, imported)
			}
		}
	}
}

func TestTheProgramsThatListLinkNeitherJQNorAScreen(t *testing.T) {
	heavy := []string{"github.com/itchyny/gojq", "github.com/junegunn/fzf", "charm.land/bubbletea", prefix + "ui/screen"}
	for program, wanted := range map[string]bool{"omp-sessions": false, "omp-resolve": false, "code": true} {
		linked := slices.Concat(list(t, "-deps", "./cmd/"+program)...)
		for _, library := range heavy {
			links := slices.ContainsFunc(linked, func(pkg string) bool { return strings.HasPrefix(pkg, library) })
			if links != wanted {
				t.Errorf("%s links %s: %t", program, library, links)
			}
		}
	}
}

// The demo's samples are data, and the shim is OMP's own.
func TestOnlyTheAgentsPackagesKnowAnAgent(t *testing.T) {
	adapters, err := adapter.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, a := range adapters {
		names = append(names, a.Name)
	}
	const format = `{{.ImportPath}} {{range .GoFiles}}{{$.Dir}}/{{.}} {{end}}`
	for _, line := range list(t, "-f", format, "./internal/...", "./cmd/...") {
		mayKnow := func(dir string) bool { return strings.HasPrefix(line[0], prefix+dir) }
		if slices.ContainsFunc([]string{"agent/", "machine/demo", "testkit"}, mayKnow) {
			continue
		}
		for _, path := range line[1:] {
			if strings.HasSuffix(path, "builtin_parsed.go") { // That is the adapters themselves.
				continue
			}
			for _, text := range stringsIn(t, path) {
				isKeyOfAnEvent := text == "cursor" && line[0] == prefix+"wire"
				if slices.Contains(names, strings.TrimPrefix(text, prefix+"agent/")) && !isKeyOfAnEvent {
					t.Errorf("%s has %q", path, text)
				}
			}
		}
	}
}

// stringsIn returns the string literals of a Go file, which include its imports.
func stringsIn(t *testing.T, path string) (found []string) {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	for node := range ast.Preorder(file) {
		if literal, isLiteral := node.(*ast.BasicLit); isLiteral && literal.Kind == token.STRING {
			text, err := strconv.Unquote(literal.Value)
			if err != nil {
				t.Fatal(err)
			}
			found = append(found, text)
		}
	}
	return found
}
