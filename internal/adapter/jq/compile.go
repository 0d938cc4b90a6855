// Package jq runs an adapter's jq program, which turns one record into
// its events. The program can reach nothing but that record and its [Setting].
package jq

import (
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/itchyny/gojq"

	"ompkit/internal/adapter"
	"ompkit/internal/sys/exit"
)

// Program is a compiled adapter. It is safe for concurrent use.
type Program struct {
	spec *adapter.Adapter
	code *gojq.Code
}

// impure are the names by which jq reaches past its input. gojq would refuse
// some, but answer env with {} and now with the time.
var impure = []string{
	"env", "$ENV", "input", "inputs", "input_filename", "input_line_number", "modulemeta", "get_search_list",
	"now", "localtime", "strflocaltime", "debug", "stderr", "halt", "halt_error",
}

// Compile checks and compiles an adapter's jq blocks.
func Compile(spec *adapter.Adapter) (*Program, error) {
	p := &Program{spec: spec}
	query, err := p.parse()
	if err != nil {
		return nil, err
	}
	if err := p.checkPure(query); err != nil {
		return nil, err
	}
	if query.Term == nil && query.Left == nil { // jq would take the missing expression for ".".
		return nil, p.errorAt(spec.Program().LastBlock, "jq: the definitions are followed by no expression")
	}
	p.code, err = gojq.Compile(forEachRecord(query), compilerOptions()...)
	if err != nil {
		// These errors have no position, but end in the name that is not defined.
		message := err.Error()
		lastWord := message[strings.LastIndex(message, " ")+1:]
		name, _, _ := strings.Cut(lastWord, "/")
		return nil, p.errorAt(p.lineOf(regexp.QuoteMeta(name)), "jq: %v", err)
	}
	return p, nil
}

func (p *Program) parse() (*gojq.Query, error) {
	source := p.spec.Program().Text
	if strings.TrimSpace(source) == "" {
		return nil, p.errorAt(1, "there is no jq block, so %s's conversations cannot be shown", p.spec.Name).
			Hint("add one, as the manual's page on adapters describes")
	}
	query, err := gojq.Parse(source)
	if syntax, ok := errors.AsType[*gojq.ParseError](err); ok {
		return nil, p.errorAt(lineAt(source, max(syntax.Offset-1, 0)), "jq: %v", err)
	}
	if err != nil {
		return nil, p.errorAt(p.spec.Program().LastBlock, "jq: %v", err)
	}
	return query, nil
}

// checkPure returns an error if a query could reach anything but its input.
func (p *Program) checkPure(query *gojq.Query) error {
	const hint = "an adapter is a function of its records, with no environment, clock, file or output"
	if len(query.Imports) > 0 {
		return p.errorAt(p.lineOf(`import|include`), "jq: modules are not allowed").Hint(hint)
	}
	if name := findImpure(reflect.ValueOf(query)); name != "" {
		return p.errorAt(p.lineOf(regexp.QuoteMeta(name)), "jq: %s is not allowed", name).Hint(hint)
	}
	return nil
}

// forEachRecord returns ".[] | [query]", behind the prelude's definitions and the query's own.
// One run for many records spares gojq growing its stacks anew for each.
func forEachRecord(query *gojq.Query) *gojq.Query {
	body := *query
	body.FuncDefs = nil
	each := &gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeIdentity, SuffixList: []*gojq.Suffix{{Iter: true}}}}
	outputs := &gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeArray, Array: &gojq.Array{Query: &body}}}
	given, _ := gojq.Parse(prelude) // The prelude is a constant, and every test parses it.
	definitions := slices.Concat(given.FuncDefs, query.FuncDefs)
	return &gojq.Query{FuncDefs: definitions, Left: each, Op: gojq.OpPipe, Right: outputs}
}

// findImpure returns the first impure name in a syntax tree, or "". It uses reflection since gojq has no walker.
func findImpure(node reflect.Value) (name string) {
	switch kind := node.Kind(); {
	case kind == reflect.Pointer && !node.IsNil():
		switch named := node.Interface().(type) {
		case *gojq.Func:
			name = named.Name
		case *gojq.ObjectKeyVal:
			if strings.HasPrefix(named.Key, "$") { // A key can name a variable, as in {$ENV}.
				name = named.Key
			}
		}
		if slices.Contains(impure, name) {
			return name
		}
		return findImpure(node.Elem())
	case kind == reflect.Struct:
		for i := 0; name == "" && i < node.NumField(); i++ {
			name = findImpure(node.Field(i))
		}
	case kind == reflect.Slice:
		for i := 0; name == "" && i < node.Len(); i++ {
			name = findImpure(node.Index(i))
		}
	}
	return name
}

// lineOf returns the line on which a word that matches a pattern first occurs outside
// a comment. If there is no such word, it returns the line of the last jq block.
func (p *Program) lineOf(pattern string) int {
	word, err := regexp.Compile(`(?m)^(?:[^#\n]*?[^\w."#\n])?(?:` + pattern + `)\b`)
	if err != nil || !word.MatchString(p.spec.Program().Text) {
		return p.spec.Program().LastBlock
	}
	return lineAt(p.spec.Program().Text, word.FindStringIndex(p.spec.Program().Text)[0])
}

func lineAt(text string, offset int) int {
	return 1 + strings.Count(text[:min(offset, len(text))], "\n")
}

func (p *Program) errorAt(line int, format string, args ...any) *exit.Error {
	return exit.Errorf(exit.Usage, "%s:%d: "+format, append([]any{p.spec.Path, line}, args...)...)
}
