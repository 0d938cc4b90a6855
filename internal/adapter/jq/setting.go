package jq

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/itchyny/gojq"

	"ompkit/internal/sys/jsonl"
)

// Setting is all that a program may know besides its record. None of it depends on where a reading began.
type Setting struct {
	Session Session
	// Counting asks for the program's outputs about usage.
	Counting bool
	// First returns the first record of the file. It may be nil.
	First func() Record
	// Recent has the lines up to the last of the records that the program is run on.
	Recent jsonl.Recent
}

// Session is the session that the records belong to.
type Session struct {
	ID string `json:"id"`
	// Parent is "" unless the session is a sub-agent.
	Parent  string    `json:"parent"`
	Created time.Time `json:"created"`
	// Cwd is the directory that a relative path in a change starts from.
	Cwd string `json:"cwd"`
}

func (s Session) value() map[string]any {
	value := map[string]any{"id": s.ID, "parent": nil, "created": nil}
	if s.Parent != "" {
		value["parent"] = s.Parent
	}
	if !s.Created.IsZero() {
		value["created"] = s.Created.UTC().Format("2006-01-02T15:04:05.000Z")
	}
	return value
}

// prelude is what every program begins with. gojq binds a Go function once for all runs,
// so $_run is the number by which such a function finds the run that has called it.
const prelude = `def earlier($text): _earlier($_run; $text); def first_record: _first_record($_run);`

func compilerOptions() []gojq.CompilerOption {
	return []gojq.CompilerOption{
		gojq.WithVariables([]string{"$session", "$counting", "$_run"}),
		gojq.WithIterFunction("_earlier", 2, 2, earlier),
		gojq.WithFunction("_first_record", 1, 1, firstRecord),
	}
}

// scope is the Setting of one run, and how far that has come.
type scope struct {
	Setting
	number int
	// records are those that the program is run on, in order.
	records []Record
	// index is that of the record that the program is on.
	index int
	// unbuilt are the parts left out of the records so far, since a look back can pass one on too.
	unbuilt []unbuilt
}

var (
	// scopes maps the number of each run that is under way to its *scope.
	scopes     sync.Map
	lastNumber atomic.Int64
)

var errNoScope = errors.New("a name that starts with _ is not for adapters")

func openScope(setting Setting, records []Record) *scope {
	s := &scope{Setting: setting, records: records, number: int(lastNumber.Add(1))}
	scopes.Store(s.number, s)
	return s
}

func findScope(number any) (*scope, error) {
	key, _ := number.(int)
	found, ok := scopes.Load(key)
	if !ok {
		return nil, errNoScope
	}
	return found.(*scope), nil
}

// variables returns the values for the names in compilerOptions.
func (s *scope) variables() []any { return []any{s.Session.value(), s.Counting, s.number} }

func (s *scope) close() { scopes.Delete(s.number) }

func firstRecord(_ any, args []any) any {
	s, err := findScope(args[0])
	if err != nil {
		return err
	}
	if s.First == nil {
		return nil
	}
	return s.First().value
}

// earlier yields the recent records that contain a text, nearest first. A text of null or "" finds none.
func earlier(_ any, args []any) gojq.Iter {
	s, err := findScope(args[0])
	if err != nil {
		return gojq.NewIter(err)
	}
	text, _ := args[1].(string)
	if text == "" {
		return gojq.NewIter[any]()
	}
	from := s.records[s.index].offset
	return &lookBack{scope: s, text: []byte(text), before: from, earliest: from - jsonl.Reach}
}

// maxEarlier is how many records one look back decodes. It bounds the cost in a file of very many short records.
const maxEarlier = 500

// lookBack is a gojq.Iter. It holds no running search, since gojq abandons it without a word.
type lookBack struct {
	scope *scope
	text  []byte
	// before and earliest are the offsets between which records are still to be looked at.
	before, earliest int64
	decoded          int
}

// Next returns the value of the next line that has the text and is a whole JSON object.
func (l *lookBack) Next() (any, bool) {
	for line := range l.scope.Recent.Containing(l.text, l.before) {
		if line.Offset < l.earliest || l.decoded == maxEarlier {
			break
		}
		l.before = line.Offset
		l.decoded++
		record := l.scope.decode(line)
		if record.isObject() {
			return record.value, true
		}
	}
	l.decoded = maxEarlier
	return nil, false
}

// decode returns a line's record, or the zero one if it is damaged.
// Most lines that are looked back at are the run's own, and have been decoded already.
func (s *scope) decode(line jsonl.Record) Record {
	const nearby = 32
	for _, known := range slices.Backward(s.records[max(s.index-nearby, 0):s.index]) {
		if known.offset == line.Offset && known.size == len(line.Bytes) {
			return known
		}
	}
	record, _ := Decode(line)
	return record
}
