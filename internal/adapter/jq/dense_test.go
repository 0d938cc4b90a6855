package jq

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/itchyny/gojq"
	"pgregory.net/rapid"

	"ompkit/internal/sys/jsonl"
	"ompkit/internal/testkit/seeded"
)

// list returns a JSON array of some values over and over, which is dense.
func list(values ...string) string {
	const enough = 2 * denseCost / valueCost
	return "[" + strings.Repeat(strings.Join(values, ",")+",", enough/len(values)) + "null]"
}

func TestADenseRecordHasTheValueOfAPlainDecoding(t *testing.T) {
	values := []string{
		`0`, `-1.5`, `12345678901234567890`, `""`, `"a\n\u00e9"`, `true`, `null`, `[]`, `{}`,
		`{"a":[1,{"a":2}]}`, ` [ 1 ] `,
	}
	seeded.Check(t, func(t *rapid.T) {
		some := rapid.SliceOfN(rapid.SampledFrom(values), 1, 4).Draw(t, "values")
		round := strings.Join(some, ",") + ","
		large := "[" + strings.Repeat(round, 1+(64<<10)/len(round)) + "0]"
		layout := rapid.SampledFrom([]string{`L`, `{"a":L,"a\u0062":1}`, `[{"a":1,"a":L}, L]`}).Draw(t, "layout")
		line := []byte(strings.ReplaceAll(layout, "L", large))
		want, wantErr := decodeValue(line)
		got, _, err := decodeDense(jsonl.Record{Bytes: line}, readsAll)
		if err != nil || wantErr != nil || gojq.Compare(got, want) != 0 {
			t.Fatal("the values differ", err, wantErr)
		}
	})
}

func TestWhatIsLeftUnbuiltReachesTheEventWhole(t *testing.T) {
	program := builtin(t)["claude"]
	input := `{"samples_of_the_signal":` + list(`1`, `{"é":"x"}`) + `}`
	line := `{"type":"assistant","message":{"content":[{"type":"tool_use","name":"Plot","input":` + input + `}]}}`
	record, err := program.Decode(jsonl.Record{Bytes: []byte(line)})
	if err != nil || len(record.unbuilt) != 1 {
		t.Fatal(len(record.unbuilt), "parts are left out:", err)
	}
	got, err := program.Events(t.Context(), Setting{}, []Record{record})
	if err != nil || string(got[0][0].Input) != input || !reflect.DeepEqual(got[0], events(t, program, line)) {
		t.Fatal("the event differs", err)
	}
}

func TestARecordThatWouldTakeTooMuchMemoryIsRefused(t *testing.T) {
	line := []byte(`{"message":[`)
	for i := range leastBudget / objectCost {
		line = fmt.Appendf(line, `{"a":%d},`, i)
	}
	_, err := builtin(t)["claude"].Decode(jsonl.Record{Bytes: append(line, "0]}"...)})
	if !errors.Is(err, errTooDense) {
		t.Fatal(err)
	}
}
