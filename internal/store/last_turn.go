package store

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"ompkit/internal/adapter"
	"ompkit/internal/session/status"
	"ompkit/internal/sys/jsonl"
)

// LastTurn says how a turn stands. It takes records from the last one back, as far as the start of the last round of
// calls. It asks isWhole only about a record that means something.
func LastTurn(spec *adapter.State, fromEnd iter.Seq[jsonl.Record], isWhole func(jsonl.Record) bool) Turn {
	var round lastRound
	for record := range fromEnd {
		found, means := signOf(record.Bytes, spec)
		if means && isWhole(record) && !round.take(found) {
			break
		}
	}
	turn := round.turn(spec.Asks)
	if spec.Background == nil {
		return turn
	}
	turn.Background = readBackground(spec, fromEnd, turn.IsDone())
	// An agent takes up a sub-agent's result at once, so the turn has to settle anew.
	if turn.IsDone() && turn.Background.ended.After(turn.Since) {
		turn.Since = turn.Background.ended
	}
	return turn
}

// sign is a record that says something about its turn.
type sign struct {
	*adapter.StateRecord
	time  time.Time
	calls []Call
}

func signOf(record []byte, spec *adapter.State) (found sign, means bool) {
	// Most kinds ask for the same few paths, and a path that is absent costs a pass over the record.
	values := map[string]gjson.Result{}
	valueAt := func(path string) gjson.Result {
		if _, known := values[path]; !known {
			values[path] = jsonl.Get(record, path)
		}
		return values[path]
	}
	for i := range spec.Records {
		kind := &spec.Records[i]
		if !isOfKind(kind, valueAt) {
			continue
		}
		calls := callsIn(record, kind)
		if calls != nil || !kind.Means.IsAboutCalls() {
			return sign{StateRecord: kind, time: jsonl.Time(valueAt(spec.Time)), calls: calls}, true
		}
	}
	return sign{}, false
}

func isOfKind(kind *adapter.StateRecord, valueAt func(path string) gjson.Result) bool {
	for path, wanted := range kind.Where {
		if !wanted.Is(valueAt(path)) {
			return false
		}
	}
	if kind.Has == "" {
		return true
	}
	value := valueAt(kind.Has)
	isThere := value.Type != gjson.Null && value.Type != gjson.False
	return isThere && (!kind.Pattern.IsSet() || kind.Pattern.Matches(value.String()))
}

// callsIn returns the calls that a record makes or gives the results of.
func callsIn(record []byte, kind *adapter.StateRecord) (calls []Call) {
	if !kind.Means.IsAboutCalls() {
		return nil
	}
	items := []gjson.Result{gjson.ParseBytes(record)}
	if kind.Each != "" {
		items = jsonl.Get(record, kind.Each).Array()
	}
	for _, item := range items {
		// The copies keep the record itself from staying in memory.
		call := Call{ID: strings.Clone(item.Get(kind.ID).Str)}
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
	pending      []Call
	pendingSince time.Time
	hasCalls     bool
	// approvalSince is the time of the earliest request for permission that has no answer, if there is one.
	approvalSince time.Time
}

func (r *lastRound) isUnanswered(call Call) bool { return !r.answered[call.ID] }

func (r *lastRound) answer(calls []Call) {
	for _, call := range calls {
		r.answered[call.ID] = true
	}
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
	case adapter.MeansApproval:
		if slices.ContainsFunc(earlier.calls, r.isUnanswered) {
			r.approvalSince = earlier.time
		}
		return true
	case adapter.MeansCall:
		isAnswered := func(call Call) bool { return !r.isUnanswered(call) }
		if unanswered := slices.DeleteFunc(earlier.calls, isAnswered); len(unanswered) > 0 {
			r.pending = append(unanswered, r.pending...)
			r.pendingSince = earlier.time
		}
		r.hasCalls = true
		return true
	case adapter.MeansResult:
		r.answer(earlier.calls)
		return !r.hasCalls // A result ahead of a call is of the round before.
	case adapter.MeansWorking, adapter.MeansIdle, adapter.MeansFailed, adapter.MeansUnknown:
		// An agent may close the calls of a turn that has ended, with results that no model will read.
		if r.last.Means == adapter.MeansResult && !r.hasCalls && earlier.Means != adapter.MeansWorking {
			r.last = &earlier
		}
	}
	return r.last.Means == adapter.MeansIdle
}

func (r *lastRound) turn(asks []string) Turn {
	if r.last == nil {
		return Turn{}
	}
	var turn Turn
	turn.Calls = r.pending
	turn.Since = cmp.Or(r.pendingSince, r.last.time)
	switch {
	case !r.last.Means.IsAboutCalls():
		turn.State = status.State(r.last.Means)
		turn.Reason = r.last.Reason
		turn.Settles = r.last.Settles
	case !r.approvalSince.IsZero():
		turn.Status = status.Status{State: status.Waiting, Reason: status.AwaitsPermission, Since: r.approvalSince}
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
	if len(name) > maxLength || !jsonl.IsPlainWord(name) {
		return ""
	}
	return name
}
