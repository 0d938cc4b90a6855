package logfile

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"ompkit/internal/adapter"
	"ompkit/internal/session/status"
	"ompkit/internal/store"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/jsonl"
)

// Turn reads a file back from its end, as far as the start of the last round of calls.
func (s *Store) Turn(unit store.Unit) (store.Turn, error) {
	if s.Spec.State.Records == nil {
		return store.Turn{}, nil
	}
	source, info, err := files.Open(unit.Entry)
	if err != nil {
		return store.Turn{}, err
	}
	defer source.Close()
	reader := readers.Get().(*Reader)
	defer readers.Put(reader)
	if _, err := reader.load(source, info.Size(), unit.Entry); err != nil {
		return store.Turn{}, err
	}

	var round lastRound
	for sign := range signsFromEnd(&reader.records, &s.Spec.State) {
		if !round.take(sign) {
			break
		}
	}
	return round.turn(s.Spec.State.Asks), reader.records.Err()
}

// sign is a record that says something about its turn.
type sign struct {
	*adapter.StateRecord
	time  time.Time
	calls []store.Call
}

// signsFromEnd yields the whole records that mean something, last first.
func signsFromEnd(records *jsonl.Reader, spec *adapter.State) iter.Seq[sign] {
	return func(yield func(sign) bool) {
		for line := range records.Backward(Far) {
			for _, record := range slices.Backward(jsonl.Records(line)) {
				found, means := signOf(record.Bytes, spec)
				if means && records.Valid(record) && !yield(found) {
					return
				}
			}
		}
	}
}

func signOf(record []byte, spec *adapter.State) (found sign, means bool) {
	// Most kinds ask for the same few paths, and a path that is absent costs a pass over the record.
	texts := map[string]string{}
	text := func(path string) string {
		if _, known := texts[path]; !known {
			texts[path] = get(record, path).Str
		}
		return texts[path]
	}
	for i := range spec.Records {
		kind := &spec.Records[i]
		if !isOfKind(record, kind, text) {
			continue
		}
		calls := callsIn(record, kind)
		if calls != nil || !kind.Means.IsAboutCalls() {
			return sign{StateRecord: kind, time: get(record, spec.Time).Time(), calls: calls}, true
		}
	}
	return sign{}, false
}

func isOfKind(record []byte, kind *adapter.StateRecord, text func(path string) string) bool {
	for path, value := range kind.Where {
		if text(path) != value {
			return false
		}
	}
	if kind.Has == "" {
		return true
	}
	value := get(record, kind.Has)
	isThere := value.Type != gjson.Null && value.Type != gjson.False
	return isThere && (!kind.Pattern.IsSet() || kind.Pattern.Matches(value.String()))
}

// callsIn returns the calls that a record makes or gives the results of.
func callsIn(record []byte, kind *adapter.StateRecord) (calls []store.Call) {
	if !kind.Means.IsAboutCalls() {
		return nil
	}
	items := []gjson.Result{gjson.ParseBytes(record)}
	if kind.Each != "" {
		items = get(record, kind.Each).Array()
	}
	for _, item := range items {
		// The copies keep the record itself from staying in memory.
		call := store.Call{ID: strings.Clone(item.Get(kind.ID).Str)}
		if kind.Name != "" {
			call.Tool = strings.Clone(item.Get(kind.Name).Str)
		}
		if call.ID != "" && (kind.Name == "" || call.Tool != "") {
			calls = append(calls, call)
		}
	}
	return calls
}

// lastRound gathers signs from the last one back, until they say how the turn stands.
type lastRound struct {
	// last is the sign that decides. It is nil until there is one.
	last *sign
	// answered has the IDs of the results that have been seen, and pending the calls without one.
	answered     map[string]bool
	pending      []store.Call
	pendingSince time.Time
	hasCalls     bool
}

// take adds the sign before those that it has, and reports whether an earlier one could still matter.
func (r *lastRound) take(earlier sign) bool {
	switch {
	case r.last == nil:
		r.last = &earlier
		r.answered = map[string]bool{}
	case r.last.Means == adapter.MeansIdle:
		if earlier.Outlasts {
			r.last = &earlier
		}
		return false
	}

	switch earlier.Means {
	case adapter.MeansCall:
		isAnswered := func(call store.Call) bool { return r.answered[call.ID] }
		if unanswered := slices.DeleteFunc(earlier.calls, isAnswered); len(unanswered) > 0 {
			r.pending = append(unanswered, r.pending...)
			r.pendingSince = earlier.time
		}
		r.hasCalls = true
		return true
	case adapter.MeansResult:
		for _, call := range earlier.calls {
			r.answered[call.ID] = true
		}
		return !r.hasCalls // A result ahead of a call is of the round before.
	case adapter.MeansWorking, adapter.MeansIdle, adapter.MeansFailed, adapter.MeansUnknown:
		// An agent may close the calls of a turn that has ended, with results that no model will read.
		if r.last.Means == adapter.MeansResult && !r.hasCalls && earlier.Means != adapter.MeansWorking {
			r.last = &earlier
		}
	}
	return r.last.Means == adapter.MeansIdle
}

func (r *lastRound) turn(asks []string) store.Turn {
	if r.last == nil {
		return store.Turn{}
	}
	var turn store.Turn
	turn.Calls = r.pending
	turn.Since = cmp.Or(r.pendingSince, r.last.time)
	switch {
	case !r.last.Means.IsAboutCalls():
		turn.State = status.State(r.last.Means)
		turn.Reason = r.last.Reason
	case len(r.pending) == 0:
		turn.State = status.Working
	case slices.Contains(asks, r.pending[0].Tool):
		turn.State = status.Waiting
		turn.Reason = "question"
	default:
		turn.State = status.Calling
		turn.Reason = toolName(r.pending[0].Tool)
	}
	return turn
}

// toolName returns a name unless it is text that a model has put in a name's place.
func toolName(name string) string {
	const maxLength = 128
	if len(name) > maxLength || !isPlainWord(name) {
		return ""
	}
	return name
}
