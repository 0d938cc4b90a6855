// Package jq runs an adapter's jq program, which turns one record into
// its events. The program can reach nothing but that record.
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
	p, source := &Program{spec: spec}, spec.Program.Text
	if strings.TrimSpace(source) == "" {
		return nil, p.errorAt(1, "there is no jq block, so %s's conversations cannot be shown", spec.Name).
			Hint("add one, as the manual's page on adapters describes")
	}
	query, err := gojq.Parse(source)
	if syntax, ok := errors.AsType[*gojq.ParseError](err); ok {
		return nil, p.errorAt(lineAt(source, max(syntax.Offset-1, 0)), "jq: %v", err)
	} else if err != nil {
		return nil, p.errorAt(spec.Program.LastBlock, "jq: %v", err)
	}

	const pure = "an adapter is a function of one record, with no environment, clock, file or output"
	if len(query.Imports) > 0 {
		return nil, p.errorAt(p.lineOf(`import|include`), "jq: modules are not allowed").Hint(pure)
	}
	if name := findImpure(reflect.ValueOf(query)); name != "" {
		return nil, p.errorAt(p.lineOf(regexp.QuoteMeta(name)), "jq: %s is not allowed", name).Hint(pure)
	}
	if query.Term == nil && query.Left == nil { // which jq would take for "."
		return nil, p.errorAt(spec.Program.LastBlock, "jq: the definitions are followed by no expression")
	}
	// This is ".[] | [program]". One run for many records spares gojq growing its stacks for each.
	each := &gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeIdentity, SuffixList: []*gojq.Suffix{{Iter: true}}}}
	outputs := &gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeArray, Array: &gojq.Array{Query: query}}}
	definitions := query.FuncDefs
	query.FuncDefs = nil
	if p.code, err = gojq.Compile(&gojq.Query{FuncDefs: definitions, Left: each, Op: gojq.OpPipe, Right: outputs}); err != nil {
		// These errors have no position, but end in the name that is not defined.
		name, _, _ := strings.Cut(err.Error()[strings.LastIndex(err.Error(), " ")+1:], "/")
		return nil, p.errorAt(p.lineOf(regexp.QuoteMeta(name)), "jq: %v", err)
	}
	return p, nil
}

// findImpure returns the first impure name in a syntax tree, for which gojq has no walker.
func findImpure(node reflect.Value) (name string) {
	switch kind := node.Kind(); {
	case kind == reflect.Pointer && !node.IsNil():
		switch named := node.Interface().(type) {
		case *gojq.Func:
			name = named.Name
		case *gojq.ObjectKeyVal:
			if strings.HasPrefix(named.Key, "$") { // as in {$ENV}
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

// lineOf returns the line on which a word first occurs outside a comment.
func (p *Program) lineOf(pattern string) int {
	word, err := regexp.Compile(`(?m)^(?:[^#\n]*?[^\w."#\n])?(?:` + pattern + `)\b`)
	if err != nil || !word.MatchString(p.spec.Program.Text) {
		return p.spec.Program.LastBlock
	}
	return lineAt(p.spec.Program.Text, word.FindStringIndex(p.spec.Program.Text)[0])
}

func lineAt(text string, offset int) int {
	return 1 + strings.Count(text[:min(offset, len(text))], "\n")
}

func (p *Program) errorAt(line int, format string, args ...any) *exit.Error {
	return exit.Errorf(exit.Usage, "%s:%d: "+format, append([]any{p.spec.Path, line}, args...)...)
}
